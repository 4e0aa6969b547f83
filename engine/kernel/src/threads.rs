//! The questions about threads that a step may ask. No step looks at a directive by itself.

use crate::Program;
use optitrust_ast::{
    BinOp, Construct, Diagnostic, Directive, Kind, NodeId, Result, Signature, Storage, Term, Type, TypeKind, Var, words,
};
use std::collections::BTreeSet;

/// `var = new`, unless `new` still has the value `old` that `var` had. Where the source stores nothing, another thread
/// may be using the variable.
pub fn stored_if_changed(var: &Var, new: &Var, old: &Var) -> Term {
    let differs = |value: &dyn Fn(&Var) -> Term| Term::binary(BinOp::Ne, value(new), value(old));
    let signature = Signature { result: Type::int(), params: vec![], variadic: true };
    let sign = Var::new("__builtin_signbit", TypeKind::Function(signature).into(), Storage::Function, None);
    let signs = var.ty().as_float().map(|_| differs(&|var| Term::call(Term::var(&sign), vec![Term::read(var)])));
    let test = signs.into_iter().fold(differs(&Term::read), |values, signs| Term::binary(BinOp::Or, values, signs));
    Term::branch(test, vec![Term::var(var).set(Term::read(new))], vec![])
}

impl Program {
    /// Whether several threads or lanes that run `id` have the one variable.
    pub fn is_shared_by_threads(&self, id: NodeId, var: &Var) -> Result<bool> {
        let is_inner = |outer: &Term| outer.descendants().flat_map(Term::bound).any(|own| own == var);
        Ok(self.ancestors(id)?.iter().any(|outer| outer.is_concurrent() && !is_inner(outer)))
    }

    /// The loops around `id`, innermost first, whose directive may count a loop at `id` as a part of its nest.
    pub fn collapsing_loops(&self, id: NodeId) -> Result<Vec<Term>> {
        let around = self.loops_around(id)?.into_iter().rev().zip(2..);
        let reaches = |(outer, depth): &(Term, usize)| outer.directives().iter().any(|it| it.depth() >= *depth);
        Ok(around.filter(reaches).map(|(outer, _)| outer).collect())
    }

    /// The first part of the code that may be a lock, a barrier or an atomic access.
    pub fn first_synchronisation<'t>(&self, code: &'t Term) -> Option<&'t Term> {
        code.descendants().find(|part| match part.kind() {
            _ if !part.directives().is_empty() => true,
            Kind::Set { place, .. } | Kind::Increment { place, .. } => place.ty().is_watched(),
            Kind::For(_) => false,
            _ => part.acts(&|function| self.is_formula(function) || self.is_any(function)),
        })
    }

    /// Whether `value` would mean the same at each use of `var` in `code`, and could be written there.
    pub fn can_stand_for(&self, value: &Term, var: &Var, code: &Term) -> bool {
        let reached = self.reached(value);
        let changes_it = |directive: &Directive| {
            let is_other = |named: &Var| {
                directive.copies.iter().any(|copy| copy.own.name() == named.name())
                    || directive.starts_threads() && named.storage() == Storage::ThreadLocal
                    || directive.is_closed()
            };
            reached.iter().any(is_other)
        };
        let is_crossed = |part: &Term| part.directives().iter().any(changes_it) && part.mentions(var);
        code.fixed_use_of(var).is_none() && !code.descendants().any(is_crossed)
    }

    /// The variables that the term names, and the globals of the functions that it calls.
    pub(crate) fn reached(&self, term: &Term) -> BTreeSet<Var> {
        let (mut vars, mut pending) = (BTreeSet::new(), Vec::from_iter(term.free_vars()));
        while let Some(var) = pending.pop() {
            if vars.insert(var.clone()) && var.storage() == Storage::Function {
                pending.extend(self.definition(&var).iter().flat_map(Term::free_vars));
            }
        }
        vars
    }
}

/// The statement whose directive all the threads of the team around `term` must meet, if any.
pub fn team_directive(term: &Term) -> Option<&Term> {
    const BY_TEAM: [&str; 9] =
        ["for", "loop", "sections", "section", "single", "scope", "barrier", "distribute", "scan"];
    let binds =
        |text: &str| Vec::from_iter(words(text)).windows(2).any(|pair| pair[0] == "omp" && BY_TEAM.contains(&pair[1]));
    match term.kind() {
        _ if term.directives().iter().any(|directive| directive.has(Construct::Parallel)) => None,
        _ if term.directives().iter().any(Directive::binds_to_team) => Some(term),
        Kind::Opaque(opaque) if opaque.string.is_none() && binds(&opaque.text) => Some(term),
        _ => term.children().into_iter().find_map(team_directive),
    }
}

/// Refuses a new test between two copies of such a directive, since the threads might not all go one way.
pub(crate) fn refuse_split_team(old: &Term, new: &Term) -> Result<()> {
    fn split(term: &Term) -> Option<&Term> {
        let Kind::If(_, yes, no) = term.kind() else { return None };
        let first = team_directive(yes)?;
        let is_copy = team_directive(no)?.span() == first.span() && (term.span().is_none() || first.span().is_some());
        is_copy.then_some(first)
    }
    let was_split = |test: &Term| old.descendants().any(|other| other.id() == test.id() && split(other).is_some());
    let found = new.descendants().find_map(|test| split(test).filter(|_| !was_split(test)));
    found.map_or(Ok(()), |directive| {
        Err(Diagnostic::refused("the threads of a team might meet different copies of a directive")
            .at(directive, "they must all come here")
            .help("target the whole parallel region, or code inside this"))
    })
}
