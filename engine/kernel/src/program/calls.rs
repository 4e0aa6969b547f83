//! Which functions run when some code does.

use crate::{Choice, Program};
use optitrust_ast::{Kind, Storage, Term, Var};
use std::collections::BTreeSet;

impl Program {
    /// The code itself, and then the definition of each function that it may call by name, directly or not.
    pub fn with_callees(&self, code: &Term) -> Vec<Term> {
        let (mut all, mut seen, mut next) = (vec![code.clone()], BTreeSet::<Var>::new(), 0);
        while let Some(term) = all.get(next) {
            let functions = term.free_vars().into_iter().filter(|var| var.storage() == Storage::Function);
            let new = Vec::from_iter(functions.filter(|var| seen.insert(var.clone())));
            all.extend(new.iter().filter_map(|var| self.definition(var)));
            next += 1;
        }
        all
    }

    /// A part of `code`, which holds its callees, that runs one of these functions of the library, or unknown code.
    pub fn first_reaching<'a>(&self, code: &'a [Term], is_meant: impl Fn(&str) -> bool) -> Option<&'a Term> {
        code.iter().flat_map(Term::descendants).find(|part| match part.kind() {
            Kind::Opaque(opaque) => !opaque.inert,
            Kind::Call(callee, _) => {
                callee.as_var().filter(|var| var.storage() == Storage::Function).is_none_or(|var| {
                    let is_ours = Choice::of_function(var).is_some()
                        || self.is_any(var)
                        || var.span().is_none() && var.name().starts_with(optitrust_c::PREFIX);
                    let is_known = is_ours || self.unit.is_library(var) || var.name().starts_with("__builtin_");
                    is_meant(var.name()) || !is_known && self.definition(var).is_none()
                })
            }
            _ => false,
        })
    }

    /// Whether running the code may run the function.
    pub fn may_call(&self, code: &Term, function: &Var) -> bool {
        self.with_callees(code).iter().any(|term| term.mentions(function))
    }
}
