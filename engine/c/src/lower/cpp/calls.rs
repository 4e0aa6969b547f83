//! Calls: which overload the compiler takes, `min` and `max`, and the arguments of references.

use crate::lower::{Binding, Lowerer};
use lang_c::{
    ast::{CallExpression, Expression},
    span::Node,
};
use optitrust_ast::{BinOp, FloatType, Form, Kind, Signature, Storage, Term, Type, TypeKind, Var};
use std::ops::Range;

/// The most terms in the operands of a `min` or `max`, each of which is written out twice.
const MAX_OPERAND_TERMS: usize = 500;

/// These give an integer, whatever real they take.
const TO_INTEGER: [&str; 5] = ["lround", "llround", "lrint", "llrint", "ilogb"];

pub fn is_classification(name: &str) -> bool {
    ["isnan", "isinf", "isfinite", "isnormal", "signbit"].contains(&name)
}

fn signature(callee: &Type) -> Option<&Signature> {
    if let TypeKind::Function(signature) = callee.element().unwrap_or(callee).kind() { Some(signature) } else { None }
}

fn takes_exactly(function: &Var, arguments: &[Term]) -> bool {
    let params = signature(function.ty()).map_or(&[][..], |own| &own.params);
    params.len() == arguments.len() && params.iter().zip(arguments).all(|(ty, it)| it.ty().decayed().same_as(ty))
}

impl Lowerer<'_> {
    /// A call of a function that C++ overloads. Its callee has no span, since no bytes name just that function.
    pub(in crate::lower) fn overloaded_call(&mut self, call: &CallExpression, tokens: &Range<usize>) -> Option<Term> {
        matches!(call.callee.node, Expression::Identifier(_)).then_some(())?;
        let at = self.tokens(&call.callee).start;
        let (token, is_in_std) = (self.stream.tokens.get(at)?, self.stream.tokens[at].is_in_std());
        let name = &*token.text;
        let is_library = match self.resolve(at) {
            _ if is_in_std => true,
            Some(Binding::Var(var)) => var.storage() == Storage::Function && var.span().is_none(),
            Some(_) => false,
            None => !["min", "max"].contains(&name) || self.stream.cpp.library_names.contains(name),
        };
        let has_family = ["", "f", "l"].iter().all(|suffix| self.c_function(&format!("{name}{suffix}")).is_some());
        if !is_library || !(has_family || is_classification(name) || ["min", "max", "abs", "div"].contains(&name)) {
            return None;
        }
        let arguments = Vec::from_iter(call.arguments.iter().map(|argument| self.value(argument)));
        // A step may move a `using` of a block away from the call.
        let has_using = self.cpp.item.clone().any(|at| self.stream.is(at, "using"));
        if let Some(span) = self.span(&(at..at + 1)).filter(|_| has_using && !is_in_std) {
            self.layout.uncopied.insert((&span).into(), ());
        }
        let term = match (name, &arguments[..]) {
            ("min" | "max", [a, b]) if a.ty().is_arithmetic() && b.ty().is_arithmetic() => {
                Some(self.extremum(name == "min", [a, b], tokens))
            }
            (_, [real]) if is_classification(name) && real.ty().as_float().is_some() => {
                let test = Term::call(Term::var(&self.undeclared_function(&format!("__builtin_{name}"))), arguments);
                Some(Term::binary(BinOp::Ne, test, Term::int(0)))
            }
            _ => self.chosen(at, &arguments, tokens).map(|function| Term::call(Term::var(&function), arguments)),
        };
        Some(term.unwrap_or_else(|| {
            self.refuse(at, format!("it uses an overload of `{}` that C lacks", token.in_full()));
            self.opaque("a call", tokens, Type::unknown())
        }))
    }

    fn c_function(&self, name: &str) -> Option<Var> {
        let Binding::Var(var) = self.global(name)? else { return None };
        (var.storage() == Storage::Function && var.span().is_none()).then(|| var.clone())
    }

    /// The function of C that the overload is.
    fn chosen(&mut self, callee: usize, arguments: &[Term], tokens: &Range<usize>) -> Option<Var> {
        let token = &self.stream.tokens[callee];
        let (name, plain) = (&*token.text, self.c_function(&token.text)?);
        // No overload beats a function that takes the arguments as they are.
        if takes_exactly(&plain, arguments) {
            return Some(plain);
        }
        let (own, first) = (signature(plain.ty())?, arguments.first()?.ty());
        (own.params.len() == arguments.len() && first.is_arithmetic() && name != "div").then_some(())?;
        let ty = match () {
            // A `float` gives the same integer as a `double`.
            () if TO_INTEGER.contains(&name) => {
                Some(first.clone()).filter(|ty| ty.as_float() != Some(FloatType::LongDouble))?
            }
            () if !own.result.is_arithmetic() => return Some(plain),
            () => match self.compilers_type(tokens) {
                Some(ty) => ty,
                // A script's text has no compiler, and there a bare name is C's.
                None if token.is_in_std() => arguments
                    .iter()
                    .map(Term::ty)
                    .filter(|ty| ty.is_arithmetic())
                    .fold(first.promoted(), |a, b| a.common(b)),
                None => return Some(plain),
            },
        };
        let stem = if name == "abs" { "fabs" } else { name };
        let chosen = match (ty.as_float(), ty.as_int().map(|int| int.name)) {
            (Some(FloatType::Float), _) => format!("{stem}f"),
            (Some(FloatType::LongDouble), _) => format!("{stem}l"),
            (_, Some(int)) if name == "abs" => {
                ["int", "long", "long long"].iter().position(|own| *own == int).map(|longs| "l".repeat(longs) + name)?
            }
            _ => stem.into(),
        };
        // `<cstdlib>` has `abs` of reals, and does not declare `fabs`.
        let is_built_in = ["fabs", "fabsf"].contains(&&*chosen) && first.same_as(&ty);
        self.c_function(&chosen)
            .or_else(|| is_built_in.then(|| self.undeclared_function(&format!("__builtin_{chosen}"))))
    }

    /// `b < a ? b : a` or `a < b ? b : a`, so that the first operand wins a tie and beside a NaN.
    fn extremum(&mut self, is_min: bool, operands: [&Term; 2], tokens: &Range<usize>) -> Term {
        let ty = self.compilers_type(tokens).unwrap_or_else(|| operands[0].ty().common(operands[1].ty()));
        let is_large = operands.iter().flat_map(|operand| operand.descendants()).nth(MAX_OPERAND_TERMS).is_some();
        if is_large || operands.iter().any(|operand| self.acts(operand)) {
            return self.opaque("a `min` or `max` of an operand that has effects or is too long", tokens, ty);
        }
        let [a, b] = operands.map(|operand| operand.clone().converted(&ty));
        let (less, more) = if is_min { (&b, &a) } else { (&a, &b) };
        let test = Term::binary(BinOp::Lt, less.duplicate(), more.duplicate());
        self.layout.enclosed.extend(self.exact_span(tokens).map(|span| crate::layout::Key::from(&span)));
        Term::conditional(test, b, a)
    }

    /// Any other call.
    pub(in crate::lower) fn cpp_call(
        &mut self,
        mut callee: Term,
        call: &CallExpression,
        tokens: &Range<usize>,
    ) -> Term {
        let Some(own) = signature(callee.ty()).cloned() else {
            self.refuse(tokens.start, "it calls something that is no function");
            return self.opaque("a call", tokens, Type::unknown());
        };
        let function = callee.as_var().filter(|var| var.storage() == Storage::Function).cloned();
        let takes_copies = function.as_ref().is_some_and(|var| self.takes_copies(var.name()));
        let argument = |(position, node): (usize, &Node<Expression>)| match own.params.get(position) {
            // In the survey, the function's type does not tell yet.
            Some(ty) if ty.qualifiers.reference && takes_copies => Some(self.value_for(node, ty.element()?)),
            Some(ty) if ty.qualifiers.reference => self.referent(node, ty).ok(),
            Some(ty) => Some(self.value_for(node, ty)),
            None => Some(self.value(node)),
        };
        let arguments: Vec<Option<Term>> = call.arguments.iter().enumerate().map(argument).collect();
        let result = if own.result.qualifiers.reference { Type::unknown() } else { own.result.unqualified() };
        let Some(arguments) = arguments.into_iter().collect::<Option<Vec<_>>>() else {
            return self.opaque_as(Form::Other, "a call that binds a reference to a temporary", tokens, result);
        };
        let name = function.as_ref().map_or("", Var::name);
        let is_library = function.as_ref().is_some_and(|var| var.span().is_none());
        if arguments.len() < own.params.len() && !is_library {
            return self.opaque("a call with a default argument", tokens, result);
        } else if arguments.len() < own.params.len() || arguments.len() > own.params.len() && !own.variadic {
            self.refuse(tokens.start, format!("it uses an overload of `{name}` that C lacks"));
        } else if takes_copies && arguments.len() > 1 && arguments.iter().any(|argument| self.acts(argument)) {
            return self.opaque("a call whose arguments may change what its references refer to", tokens, result);
        }
        let is_bare = self.stream.tokens[self.tokens(&call.callee).start].scopes().next().is_none();
        if !is_library && self.stream.cpp.library_names.contains(name) {
            if is_bare && !self.is_exact_call(&own, call, &arguments) {
                self.refuse(tokens.start, format!("it calls `{name}`, which the library overloads, with other types"));
            }
            callee = callee.with_span(None, false);
        }
        let term = Term::call(callee, arguments);
        if own.result.qualifiers.reference { term.dereference() } else { term }
    }

    /// Whether each argument has just the type of its parameter, to the compiler too.
    fn is_exact_call(&mut self, signature: &Signature, call: &CallExpression, arguments: &[Term]) -> bool {
        let mut is_exact = true;
        for ((param, node), argument) in signature.params.iter().zip(&call.arguments).zip(arguments) {
            let ty = self.own_type(argument, &self.tokens(node)).decayed();
            let is_const = |ty: &Type| ty.element().is_some_and(|target| target.cell().qualifiers.constant);
            is_exact &= ty.same_as(param) && is_const(&ty) == is_const(param);
        }
        is_exact
    }

    pub(in crate::lower) fn takes_copies(&self, function: &str) -> bool {
        self.stream.cpp.take_copies.contains(function) || self.cpp.survey.take_copies.contains(function)
    }

    /// Whether a function without loops changes nothing, and only reads the values of its references, which are small.
    pub(super) fn can_take_copies(&self, function: &Term) -> bool {
        let Some(own) = function.as_function() else { return false };
        let references = Vec::from_iter(own.params.iter().filter(|param| param.is_reference()));
        let is_constant = |param: &&Var| {
            param
                .ty()
                .element()
                .is_some_and(|it| it.qualifiers.constant && !it.is_watched() && !super::order::has_array(it))
        };
        let shows_address = |part: &Term| {
            matches!(part.kind(), Kind::AddressOf(_)) && part.root_var().is_some_and(|root| references.contains(&root))
        };
        let name = own.var.name();
        let is_called = |at: usize| !self.stream.is(at, name) || self.stream.is(at + 1, "(");
        !references.is_empty()
            && references.iter().all(is_constant)
            // A contract speaks of their cells.
            && !self.linker.contracts.contains_key(&own.var)
            && function.descendants().all(|part| part.string_literal().is_none())
            && !function.descendants().any(|part| shows_address(part) || part.loop_body().is_some())
            && !self.changes_anything(function, 0)
            && self.stream.own_tokens().all(is_called)
    }
}
