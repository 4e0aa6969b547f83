use crate::{Call, Example, Param, Session, Step, basic::prepare_loop, layout::try_statements};
use optitrust_analysis::Writes;
use optitrust_ast::{Diagnostic, Kind, NodeId, Notes, Result, Term};
use optitrust_kernel::{
    Program,
    copying::{check_copyable, copy, needs_its_block, unbraced},
};
use optitrust_legality::{
    entry::{entry_test, under},
    motion::{check_invariant, is_safe, refuse_skippable},
};

pub const STEP: Step = Step {
    name: "Loop.unswitch",
    params: &[Param::TARGET],
    summary: "Moves the test of an `if` or a `?:` out of the nearest loop around it, with a copy of the loop for each \
        outcome. The target is that branch, or a loop, which stands for its first branch whose test names none of its variables.",
    condition: "The test has no effect, and the loop does not change it. If it could trap or overflow, every iteration \
        reaches it. The loop has no label and no changing `static` variable.",
    example: Example {
        c: "\
void kernel(int n, int clamps, float *a) {
  for (int i = 0; i < n; i++) {
    a[i] *= 2;
    if (clamps) a[i] = a[i] > 1 ? 1 : a[i];
  }
}
",
        script: r#"Loop.unswitch([cIf()])"#,
    },
    run: |session, args| session.for_each(&args.target()?, unswitch),
};

fn is_branch(term: &Term) -> bool {
    matches!(term.kind(), Kind::If(..)) || matches!(term.kind(), Kind::Conditional(..)) && term.ty().is_arithmetic()
}

/// The branches in the loop whose tests name nothing that it declares or assigns, with each `if` before each `?:`.
pub fn steady_branches(around: &Term) -> Vec<&Term> {
    let mut own = Writes::of([around]).vars;
    own.extend(around.descendants().flat_map(Term::declared).cloned());
    let is_steady = |branch: &&Term| is_branch(branch) && branch.child(0).free_vars().is_disjoint(&own);
    let mut branches = Vec::from_iter(around.child(3).descendants().filter(is_steady));
    branches.sort_by_key(|branch| !matches!(branch.kind(), Kind::If(..)));
    branches
}

/// The code with each branch on this test replaced by its arm of this number.
fn decided(term: &Term, test: &Term, arm: usize) -> Term {
    let is_decided = |part: &Term| is_branch(part) && part.child(0).same_as(test);
    let term = term.map_children(|child| decided(child, test, arm));
    match term.kind() {
        Kind::Conditional(..) if is_decided(&term) => term.child(arm).clone().converted(term.ty()),
        Kind::Seq(_) => {
            let is_if = |own: &Term| matches!(own.kind(), Kind::If(..)) && is_decided(own);
            let taken = |own: &Term| Ok(if is_if(own) { unbraced(own.child(arm)) } else { vec![own.clone()] });
            try_statements(&term, taken).unwrap_or(term)
        }
        _ => term,
    }
}

fn is_loop(term: &Term) -> bool {
    matches!(term.kind(), Kind::For(_) | Kind::Repeat(_))
}

/// The loop and the `if`.
fn locate(program: &Program, id: NodeId) -> Result<(Term, Term)> {
    let target = program.term(id)?;
    let found = if is_loop(&target) {
        let first = steady_branches(&target).first().copied().or(target.descendants().find(|part| is_branch(part)));
        first.map(|branch| (target.clone(), branch.clone()))
    } else {
        program.ancestors(id)?.into_iter().rfind(is_loop).zip(is_branch(&target).then(|| target.clone()))
    };
    found.ok_or_else(|| {
        Diagnostic::unusable("the target is no `if` in a loop, and no loop with an `if`").at(&target, "it matches this")
    })
}

pub fn unswitch(session: &mut Session, id: NodeId) -> Result<()> {
    let (around, _) = locate(session.program(), id)?;
    if around.as_loop().is_some() {
        prepare_loop(session, around.id())?;
    }
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (around, branch) = locate(edit, id)?;
        let (test, body) = (branch.child(0), around.child(3));
        check_copyable(&around)?;
        let is_local_type = |term: &&Term| matches!(term.kind(), Kind::Opaque(_)) && needs_its_block(term);
        if let Some(local) = around.descendants().find(is_local_type) {
            return Err(Diagnostic::refused("the test might name a type or constant of the loop's own")
                .at(local, "declared here"));
        }
        let indices = around.descendants().filter_map(|term| Some(&term.as_loop()?.index));
        if let Some(var) = around.descendants().flat_map(Term::declared).chain(indices).find(|var| test.mentions(var)) {
            return Err(Diagnostic::refused(format!("the test depends on `{var}`, which belongs to one iteration"))
                .at(test, "this test"));
        }
        let entry = edit.prove(|edit| {
            let (region, mut proof, mut entry) = (edit.region(around.id())?, edit.proof(around.id())?, None);
            check_invariant(&region, test, &mut proof)?;
            if !is_safe(edit, test) {
                let Some(position) = body.statements().iter().position(|statement| statement.is(&branch)) else {
                    return Err(Diagnostic::refused(
                        "the test might trap or overflow, and not every iteration reaches it",
                    )
                    .at(test, "this test, which an empty inner loop or an earlier test would skip")
                    .help("compute it before the loop, into a variable"));
                };
                refuse_skippable(&region, &body.statements()[..position], test)?;
                entry = entry_test(&region, &around, &mut proof)?;
            }
            edit.because("the test has the same outcome in every iteration");
            edit.note_usage(&region);
            Ok(entry)
        })?;

        let version = |arm: usize| {
            let version =
                around.map_children(|part| if part.is(body) { decided(body, test, arm) } else { part.clone() });
            copy(&version.with_notes(|notes| *notes = Notes { before: vec![], after: vec![], ..notes.clone() }))
        };
        let (yes, no) = (version(1), version(2));
        edit.splice(around.id(), under(entry.flatten(), vec![Term::branch(test.clone(), vec![yes], vec![no])]))
    })
}
