//! Recognises the body of a function in other code, whatever its variables are called.

use crate::basic::scalars::variable_inline::require_unassigned;
use optitrust_ast::{Diagnostic, Function, Kind, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{
    Program,
    copying::{check_copyable, copy},
};
use optitrust_legality::evaluation::assigned;
use std::collections::BTreeMap;

/// Refuses a function whose parameters are more than names for their arguments.
pub(crate) fn check_pattern(definition: &Term, function: &Function) -> Result<()> {
    check_copyable(definition)?;
    function.params.iter().try_for_each(|param| match param.ty().qualifiers.restrict {
        true => Err(Diagnostic::refused(format!("the call would promise that `{param}` is `restrict`"))
            .at(definition, "in this function")),
        false => require_unassigned(definition, definition, param),
    })
}

/// A copy of the definition of the function that the file or its headers call `name`.
pub(crate) fn function_at(program: &Program, name: &str, near: NodeId) -> Result<(Term, Function)> {
    let from_header = || program.definition(program.parse_at(name, near).ok()?.as_var()?);
    let definition = program.function_named(name).cloned().or_else(from_header).as_ref().map(copy);
    let function = definition.as_ref().and_then(Term::as_function).cloned();
    definition.zip(function).ok_or_else(|| Diagnostic::unusable(format!("no function `{name}` is defined")))
}

/// Whether the functions are the same code, but for the names of their variables.
pub(crate) fn are_alike(one: &Function, other: &Function) -> bool {
    let mut matching = Matching::new(&[]);
    matching.locals.extend(one.params.iter().cloned().zip(other.params.iter().cloned()));
    let is_same = |(a, b): (&Var, &Var)| a.ty().same_as(b.ty()) && a.ty().qualifiers == b.ty().qualifiers;
    let qualifiers = |function: &Function| {
        function
            .body
            .descendants()
            .map(|part| (part.ty().qualifiers.volatile, part.ty().qualifiers.atomic))
            .collect::<Vec<_>>()
    };
    one.var.ty().same_as(other.var.ty())
        && qualifiers(one) == qualifiers(other)
        && one.params.iter().zip(&other.params).all(is_same)
        && matching.unify(&one.body, &other.body).is_ok()
}

/// The arguments, if the statement is a call of the function that `visitor` points to.
pub(crate) fn visit<'a>(statement: &'a Term, visitor: &Var) -> Option<&'a [Term]> {
    let Kind::Call(callee, arguments) = statement.kind() else { return None };
    (callee.root_var() == Some(visitor)).then_some(arguments)
}

/// The code that stands where the pattern calls its visitor.
pub(crate) struct Visited {
    /// The code's variable for each argument of that call.
    pub variables: Vec<Var>,
    /// A block.
    pub body: Term,
}

/// The part of the code that differs.
type Outcome = std::result::Result<(), Term>;

#[derive(Default)]
pub(crate) struct Matching<'a> {
    params: &'a [Var],
    /// A parameter whose call stands for any statements.
    pub visitor: Option<&'a Var>,
    pub visited: Option<Visited>,
    pub arguments: BTreeMap<Var, Term>,
    /// The code's variable for each of the function's own.
    pub locals: BTreeMap<Var, Var>,
}

impl<'a> Matching<'a> {
    pub fn new(params: &'a [Var]) -> Self {
        Self { params, ..Self::default() }
    }

    pub fn unify(&mut self, pattern: &Term, code: &Term) -> Outcome {
        let require = |holds: bool| if holds { Ok(()) } else { Err(code.clone()) };
        if let Some(param) = pattern.as_read().filter(|var| self.params.contains(var)) {
            let drops_qualifier = |(from, to): (&Type, &Type)| {
                from.qualifiers.volatile != to.qualifiers.volatile
                    || from.qualifiers.constant && !to.qualifiers.constant
            };
            require(
                assigned(code, param.ty()).is(code)
                    && !code.ty().element().zip(param.ty().element()).is_some_and(drops_qualifier),
            )?;
            return require(self.arguments.entry(param.clone()).or_insert_with(|| code.clone()).same_as(code));
        }
        if let (Kind::Seq(ours), Some(visitor)) = (pattern.kind(), self.visitor)
            && let Some((position, arguments)) =
                ours.iter().enumerate().find_map(|(position, it)| Some((position, visit(it, visitor)?)))
        {
            return self.unify_around_visit(&ours[..position], arguments, &ours[position + 1..], code);
        }
        for (own, other) in pattern.declared().iter().zip(code.declared()) {
            require(
                own.ty().same_as(other.ty())
                    && own.ty().qualifiers == other.ty().qualifiers
                    && own.storage() == other.storage(),
            )?;
            self.locals.insert(own.clone(), other.clone());
        }
        let (ours, theirs) = (pattern.children(), code.children());
        require(ours.len() == theirs.len() && !matches!(code.kind(), Kind::Opaque(_)))?;
        let mut parts = theirs.iter();
        let renamed = pattern.replace_vars(&self.locals, &BTreeMap::new());
        require(renamed.map_children(|part| parts.next().map_or(part, |part| part).clone()).same_as(code))?;
        ours.into_iter().zip(theirs).try_for_each(|(pattern, code)| self.unify(pattern, code))
    }

    /// An argument of the visit is one of the pattern's variables, or else the code declares a variable for it.
    fn unify_around_visit(&mut self, before: &[Term], arguments: &[Term], after: &[Term], block: &Term) -> Outcome {
        let differs = || block.clone();
        let (first, rest) = block.statements().split_at_checked(before.len()).ok_or_else(differs)?;
        let (mut body, last) = rest.split_at(rest.len().checked_sub(after.len()).ok_or_else(differs)?);
        before.iter().zip(first).try_for_each(|(pattern, code)| self.unify(pattern, code))?;
        let mut variables = vec![];
        for argument in arguments {
            if let Some(var) = argument.as_read().and_then(|var| self.locals.get(var)) {
                variables.push(var.clone());
                continue;
            }
            let (declaration, others) = body.split_first().ok_or_else(differs)?;
            let Kind::Let(var, Some(value)) = declaration.kind() else { return Err(declaration.clone()) };
            if !var.is_automatic() {
                return Err(declaration.clone());
            }
            self.unify(argument, value)?;
            variables.push(var.clone());
            body = others;
        }
        self.visited = Some(Visited { variables, body: block.with_statements(body.to_vec()) });
        after.iter().zip(last).try_for_each(|(pattern, code)| self.unify(pattern, code))
    }
}
