//! The last pass: from the program that the steps left to the bytes of the output.

mod fallback;
mod guard;
mod helpers;
mod scratch;
mod site;

use crate::Program;
use helpers::Helpers;
use optitrust_ast::{Result, Term, restore_hygiene};
use optitrust_rules::arith::{Reach, Scope, tidy};

pub(crate) use scratch::scratch_declared;

pub fn finish(program: &Program) -> Result<Vec<u8>> {
    let helpers = Helpers::new(program);
    let mut root = program.root.clone();
    for (position, function) in program.root.statements().iter().enumerate() {
        let is_original = program.unit.root.statements().iter().any(|old| site::is_unchanged(old, function));
        if function.as_function().is_none() || is_original {
            continue;
        }
        let guarded = fallback::guarded(program, &tidied(function), &helpers)?;
        let finished = restore_hygiene(&tidied(&guarded), &|name| program.unit.is_name_taken(name))?;
        root = root.replace_at(&optitrust_ast::Path(vec![position]), finished);
    }
    program.unit.print(&root, &helpers.prelude(&root))
}

fn tidied(function: &Term) -> Term {
    tidy(function, &Scope::default(), &|_| false, Reach::Generated)
}
