//! Which statements of a function the steps changed.

use optitrust_ast::{Construct, Diagnostic, Kind, Path, Result, Storage, Term, Var};
use std::collections::BTreeSet;

/// Neighbouring statements of the old function, and those that stand in their place in the new one.
#[derive(Clone, Debug)]
pub struct Site {
    /// The way from either function to the block.
    pub block: Path,
    pub start: usize,
    pub old_end: usize,
    pub new_end: usize,
}

impl Site {
    /// The body of a function that a step made.
    pub fn whole(function: &Term) -> Self {
        Self { block: Path(vec![0]), start: 0, old_end: 0, new_end: function.child(0).statements().len() }
    }

    pub fn old<'a>(&self, function: &'a Term) -> &'a [Term] {
        &function.at(&self.block).statements()[self.start..self.old_end]
    }

    pub fn changed<'a>(&self, function: &'a Term) -> &'a [Term] {
        &function.at(&self.block).statements()[self.start..self.new_end]
    }

    /// The function with `statements` in place of those from the site's start to `end`.
    pub fn replace(&self, function: &Term, end: usize, statements: Vec<Term>) -> Term {
        let block = function.at(&self.block);
        let mut all = block.statements().to_vec();
        all.splice(self.start..end, statements);
        function.replace_at(&self.block, block.with_statements(all))
    }

    /// Refuses code that would change its meaning if it stood both in the fast path and in the fallback.
    pub fn check_copyable(&self, old: &Term) -> Result<()> {
        if let Some(directive) = self.old(old).iter().find_map(crate::threads::team_directive) {
            return Err(Diagnostic::refused("the threads of a team could take different sides of the run-time guard")
                .at(directive, "all of them must meet this directive")
                .help("rewrite only the code inside it"));
        }
        for term in self.old(old).iter().flat_map(Term::descendants) {
            let is_lasting = |var: &&Var| matches!(var.storage(), Storage::Static | Storage::ThreadLocal);
            let (what, advice) = match (term.kind(), term.declared().iter().find(is_lasting)) {
                (Kind::Opaque(opaque), _) if opaque.has_labels => {
                    ("a label or a `goto`".into(), "move it out of the rewritten statements")
                }
                (_, Some(var)) if !var.ty().cell().qualifiers.constant => {
                    (format!("the static variable `{var}`"), "declare it before the rewritten statements")
                }
                _ => continue,
            };
            return Err(Diagnostic::refused(format!("the fallback for the run-time guard would duplicate {what}"))
                .at(term, "this must exist only once")
                .help(advice));
        }
        Ok(())
    }
}

pub fn is_unchanged(old: &Term, new: &Term) -> bool {
    old.id() == new.id() && old.same_as(new)
}

/// The places where a guard may stand, innermost first. Each holds all the changes, and all but the last of them
/// lie in a loop that a guard may be lifted out of.
pub fn sites(old: &Term, new: &Term) -> Vec<Site> {
    let (mut block, mut outer) = (Path(vec![0]), vec![]);
    loop {
        let (before, after) = (old.at(&block).statements(), new.at(&block).statements());
        let site = differing(block, before, after);
        let inner = match (site.old(old), site.changed(new)) {
            ([before], [after]) => changed_block(before, after).map(|path| (before, path)),
            _ => None,
        };
        let Some((statement, path)) = inner else {
            return [site].into_iter().chain(outer.into_iter().rev()).collect();
        };
        block = Path([&site.block.0[..], &[site.start], &path].concat());
        let is_plain = |term: &Term| match term.kind() {
            Kind::Call(callee, _) => {
                callee.as_var().is_some_and(|var| optitrust_analysis::is_pure_function(var.name()))
            }
            Kind::Opaque(opaque) => opaque.inert,
            _ => true,
        };
        if !statement.directives().is_empty() || !statement.descendants().all(is_plain) {
            outer.clear();
        } else if statement.as_loop().is_some() {
            outer.push(site);
        }
    }
}

/// The way to the one block of a statement that holds all its changes.
fn changed_block(old: &Term, new: &Term) -> Option<Vec<usize>> {
    let is_one_piece = old.directives().iter().any(|it| it.depth() > 1 || it.has(Construct::Simd));
    if old.id() != new.id() || old.directives() != new.directives() || is_one_piece {
        return None;
    }
    let bodies: &[usize] = match (old.kind(), new.kind()) {
        (Kind::Seq(_), Kind::Seq(_)) => return Some(vec![]),
        (Kind::If(..), Kind::If(..)) => &[1, 2],
        (Kind::For(_), Kind::For(_)) | (Kind::Repeat(_), Kind::Repeat(_)) => &[3],
        _ => return None,
    };
    let holds_all = |body: &&usize| new.replace_at(&Path(vec![**body]), old.child(**body).clone()).same_as(old);
    bodies.iter().find(holds_all).map(|body| vec![*body])
}

/// The statements between the common start and the common end, and those that use what they declare.
fn differing(block: Path, old: &[Term], new: &[Term]) -> Site {
    let start = old.iter().zip(new).take_while(|(old, new)| is_unchanged(old, new)).count();
    let tails = old[start..].iter().rev().zip(new[start..].iter().rev());
    let mut kept = tails.take_while(|(old, new)| is_unchanged(old, new)).count();
    loop {
        let (old_end, new_end) = (old.len() - kept, new.len() - kept);
        let inside = || old[start..old_end].iter().chain(&new[start..new_end]);
        let declared: BTreeSet<&Var> =
            inside().filter(|term| term.as_loop().is_none()).flat_map(Term::declared).collect();
        let declares_type = inside().any(|term| match term.kind() {
            Kind::Opaque(opaque) => opaque.inert,
            other => matches!(other, Kind::TypeDef(_)),
        });
        // A pointer may carry a variable out of the guard's braces, where it would be dead.
        let variables = optitrust_analysis::Variables::of(&Term::seq(old[start..old_end].to_vec()));
        let escapes = declared.iter().any(|var| var.is_automatic() && !variables.is_private(var));
        let uses = |term: &Term| declares_type || escapes || term.free_vars().iter().any(|var| declared.contains(var));
        match old[old_end..].iter().rposition(uses) {
            Some(last) => kept -= last + 1,
            None => return Site { block, start, old_end, new_end },
        }
    }
}

pub fn items_by_id(file: &Term) -> std::collections::HashMap<optitrust_ast::NodeId, &Term> {
    file.statements().iter().map(|item| (item.id(), item)).collect()
}
