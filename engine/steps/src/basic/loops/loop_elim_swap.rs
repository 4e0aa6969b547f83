use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{
    copying::{check_copyable, copy, unbraced},
    reorder::with_index,
};
use optitrust_legality::{
    count::Count,
    motion::{in_long, tidied},
    swaps::{exchange, is_spare, statements_of},
};
use std::collections::{BTreeMap, BTreeSet};

/// The body is written out once for each iteration until the pointers are back in their places.
const LONGEST_ROUND: usize = 4;

pub const STEP: Step = Step {
    name: "Loop.elim_swap",
    params: &[Param::TARGET],
    summary: "Writes out two iterations of a loop whose buffers change places, or three or four if more buffers rotate, \
        so that each statement names a fixed buffer. The iterations that are left over follow the loop.",
    condition: "The pointers are local variables of one type. The body's own statements exchange them, and nothing else \
        in the loop assigns them. The loop is a plain count, and nothing jumps out of its body.",
    example: Example {
        c: "\
void kernel(int steps, int n, double *from, double *to) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) to[i] = (from[i - 1] + from[i + 1]) / 2;
    double *spare = from;
    from = to;
    to = spare;
  }
}
",
        script: r#"Loop.elim_swap([cFor("t")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, elim_swap),
};

/// For each pointer, the one that had its value at first.
type Places = BTreeMap<Var, Var>;

/// The body's other statements, with each pointer replaced by its place, which moves as the exchanges say.
fn iteration(statements: &[Term], moving: &BTreeSet<Var>, places: &mut Places) -> Term {
    let mut others = vec![];
    for statement in statements {
        match exchange(statement).filter(|(_, from)| moving.contains(from)) {
            Some((to, from)) => drop(places.insert(to.clone(), places.get(from).unwrap_or(from).clone())),
            None if is_spare(statement) && moving.contains(&statement.declared()[0]) => {}
            None => others.push(statement.replace_vars(places, &BTreeMap::new())),
        }
    }
    Term::seq(others)
}

pub fn elim_swap(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (count, region) = Count::of(edit, id)?;
        let (term, body) = (&count.term, &count.header.body);
        let statements = statements_of(body);
        let (moving, outer) = swapped(body, &statements, region.variables())?;
        edit.prove(|_| match body.first_jump_out() {
            Some(jump) => Err(Diagnostic::refused("an iteration may end early").at(jump, "here")),
            None => Ok(()),
        })?;
        check_copyable(body)?;
        let (mut places, mut round) = (Places::new(), vec![]);
        while round.is_empty() || outer.iter().any(|var| places.get(var) != Some(var)) {
            if round.len() == LONGEST_ROUND {
                return Err(
                    Diagnostic::refused("the pointers do not soon come back to their places").at(term, "this loop")
                );
            }
            round.push(iteration(&statements, &moving, &mut places));
        }
        edit.because(format!("the pointers are back in their places after {} iterations", round.len()));

        let (index, length) = (&count.header.index, round.len() as i128);
        let steps = count.steps_between(count.start.clone(), count.end.clone());
        let rounds = in_long(BinOp::FloorDiv, steps.duplicate(), Term::int(length));
        let at = |code: &Term, rounds: Term, more: usize| {
            let done = in_long(BinOp::Add, in_long(BinOp::Mul, rounds, Term::int(length)), Term::int(more as i128));
            unbraced(&copy(&with_index(code, index, &count.after(count.start.duplicate(), done))))
        };
        let own = index.derive(index.name(), Type::long(), index.storage());
        let whole = round.iter().enumerate().flat_map(|(more, code)| at(code, Term::read(&own), more)).collect();
        let whole =
            Loop { axes: count.header.axes.clone(), ..Loop::counting(&own, Term::int(0), rounds.duplicate(), whole) };
        // Pointers that are read later must end where they did.
        let is_read_later = outer.iter().any(|var| edit.is_live_after(id, var).unwrap_or(true));
        let rest = round[..round.len() - 1].iter().enumerate().map(|(more, code)| {
            let left = Term::binary(BinOp::Rem, steps.duplicate(), Term::int(length));
            let code = at(if is_read_later { body } else { code }, rounds.duplicate(), more);
            Term::branch(Term::binary(BinOp::Gt, left, Term::int(more as i128)), code, vec![])
        });
        let new = tidied(edit, id, [term.with_kind(Kind::For(whole))].into_iter().chain(rest).collect())?;
        edit.splice(id, new)
    })
}

/// The pointers that take part in the exchanges, and those of them that outlive an iteration.
fn swapped(body: &Term, statements: &[Term], variables: &Variables) -> Result<(BTreeSet<Var>, BTreeSet<Var>)> {
    let free = body.free_vars();
    let set = || statements.iter().filter_map(exchange);
    let outer = BTreeSet::from_iter(set().map(|(to, _)| to.clone()).filter(|to| free.contains(to)));
    let mut moving = outer.clone();
    set().for_each(|(to, from)| moving.extend(moving.contains(from).then(|| to.clone())));
    if outer.is_empty() {
        return Err(Diagnostic::refused("no pointers change places in the loop").at(body, "in this body"));
    }
    let others = statements.iter().filter(|own| exchange(own).is_none_or(|(_, from)| !moving.contains(from)));
    let others = Vec::from_iter(others.filter(|own| !is_spare(own)));
    let is_lost = |var: &&Var| {
        let is_set = |other: &&Term| Writes::of([*other]).vars.contains(var) || other.declared().contains(var);
        !variables.is_register(var) || body.fixed_use_of(var).is_some() || others.iter().any(is_set)
    };
    match moving.iter().find(is_lost) {
        Some(var) => {
            Err(Diagnostic::refused(format!("`{var}` may change other than by changing places"))
                .at(body, "in this body"))
        }
        None => Ok((moving, outer)),
    }
}
