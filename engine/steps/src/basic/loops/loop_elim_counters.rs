use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{BinOp, Diagnostic, Jump, Kind, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{Edit, Program, checks::wrapping::unsigned_for, reorder::with_index};
use optitrust_legality::{
    bounds,
    count::Count,
    counters::{Advance, advances, without_commas},
    entry::entry_test,
    motion::{check_defined, in_long, signed, tidied},
};

pub const STEP: Step = Step {
    name: "Loop.elim_counters",
    params: &[Param::TARGET],
    summary: "Replaces the walking pointers and running counters of a `for` loop by subscripts and sums of its index. One \
        that is read later gets its last value after the loop.",
    condition: "Each is a local variable that no pointer reaches, and every iteration adds the same amounts to it. The \
        loop is a plain count, and has no `continue`.",
    example: Example {
        c: "\
void kernel(int n, float *to, const float *from) {
  for (int i = 0; i < n; i++) {
    *to++ = from[0] + from[1];
    from += 2;
  }
}
",
        script: r#"Loop.elim_counters([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, elim_counters),
};

/// The variables that the loop's body only advances.
pub fn counters(program: &Program, term: &Term) -> Vec<Var> {
    let (Some(header), Ok(function)) = (term.as_loop(), program.function_around(term.id())) else { return vec![] };
    let (variables, statements) = (Variables::of(&function), statements_of(&header.body));
    let is_counter = |var: &Var| advances(&statements, var, Some(&header.index), &variables).is_some();
    Writes::of([&header.body]).vars.into_iter().filter(is_counter).collect()
}

fn statements_of(body: &Term) -> Vec<Term> {
    body.statements().iter().flat_map(without_commas).collect()
}

pub fn elim_counters(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (count, region) = Count::of(edit, id)?;
        let (term, body) = (&count.term, &count.header.body);
        let vars = counters(edit, term);
        if vars.is_empty() {
            return Err(Diagnostic::refused("no local variable advances by the same amounts in every iteration")
                .at(term, "this loop"));
        }
        edit.prove(|_| match body.jumps_out().into_iter().find(|(kind, _)| *kind == Jump::Continue) {
            Some((_, jump)) => {
                Err(Diagnostic::refused("an iteration may skip an advance").at(jump, "this may skip it"))
            }
            None => Ok(()),
        })?;
        let index = signed(&bounds::signed_index(&count.header.index));
        let (done, mut all) = (
            count.steps_between(count.start.clone(), index),
            count.steps_between(count.start.clone(), count.end.clone()),
        );
        let (mut statements, mut after, mut risks) = (statements_of(body), vec![], vec![]);
        let live = Vec::from_iter(vars.iter().filter(|var| edit.is_live_after(id, var).unwrap_or(true)));
        // Only an outer loop needs a plain multiple, which takes a guard that a later loop's count may be beyond.
        let is_nested = edit.ancestors(id)?.iter().any(|outer| outer.loop_body().is_some());
        if !live.is_empty() && (!is_nested || entry_test(&region, term, &mut edit.proof(id)?)?.is_some()) {
            all = Term::binary(BinOp::Max, all, Term::int(0));
        }
        for var in &vars {
            let own = advances(&statements, var, Some(&count.header.index), region.variables()).unwrap_or_default();
            let counter = Counter { var, wraps: wraps(edit, var), advances: &own };
            statements = counter.replaced(&statements, &done);
            let (distance, is_long) = (counter.distance(&all), var.ty().as_int().is_some_and(|int| int.bits == 64));
            risks.push(if is_long { counter.after(&all) } else { counter.sum(own.len()) });
            after.extend(live.contains(&var).then(|| counter.moved_by(distance)));
        }
        if vars.iter().any(|var| count.start.mentions(var) || count.end.mentions(var)) {
            return Err(Diagnostic::refused("the loop's header reads a counter").at(term, "this loop"));
        }
        edit.prove(|edit| check_sums(edit, id, &risks))?;
        // With another index, the loop is new as a whole, and no guard can mix old iterations with new ones.
        let (new, index) =
            (term.with_loop(|header| header.body = body.with_statements(statements)), &count.header.index);
        let new = new.renamed_inside(index, &index.derive(index.name(), index.ty().clone(), index.storage()));
        let new = tidied(edit, id, [vec![new], after].concat())?;
        edit.splice(id, new)
    })
}

/// The amounts are now also computed before the source computes them, and where it does not.
fn check_sums(edit: &mut Edit, id: NodeId, sums: &[Term]) -> Result<()> {
    let (mut trial, mut proof) = (edit.trial(), edit.proof(id)?);
    let sums = Vec::from_iter(sums.iter().map(Term::duplicate));
    let block = Term::seq(
        sums.iter().map(|sum| Term::declare(&Var::local("sum", sum.ty().clone()), Some(sum.clone()))).collect(),
    );
    trial.replace(id, block.clone())?;
    let region = trial.region(block.id())?;
    edit.because("each counter is its first value plus a multiple of the iterations so far");
    sums.iter().try_for_each(|sum| check_defined(&trial, &region, sum, &[], &mut proof))
}

fn wraps(program: &Program, var: &Var) -> bool {
    var.ty().as_int().is_some_and(|int| !int.signed || program.unit().dialect().wraps)
}

struct Counter<'a> {
    var: &'a Var,
    /// It is computed modulo its width, and not as a `long`.
    wraps: bool,
    advances: &'a [Advance],
}

impl Counter<'_> {
    fn combined(&self, op: BinOp, left: Term, right: Term) -> Term {
        let unsigned = self.var.ty().as_int().filter(|_| self.wraps).map(unsigned_for);
        match unsigned {
            Some(_) if op == BinOp::Add && right.constant_value() == Some(0) => left,
            Some(_) if op == BinOp::Add && left.constant_value() == Some(0) => right,
            Some(ty) => Term::binary(op, left.converted(&ty), right.converted(&ty)),
            None => in_long(op, left, right),
        }
    }

    /// Of the first `count` amounts.
    fn sum(&self, count: usize) -> Term {
        let amounts = self.advances[..count].iter().map(|own| own.amount.duplicate());
        amounts.fold(Term::int(0), |sum, amount| self.combined(BinOp::Add, sum, amount))
    }

    fn distance(&self, iterations: &Term) -> Term {
        self.combined(BinOp::Mul, iterations.duplicate(), self.sum(self.advances.len()))
    }

    /// The value after so many iterations, or for a pointer how far it has come.
    fn after(&self, iterations: &Term) -> Term {
        let distance = self.distance(iterations);
        if self.var.ty().is_pointer() { distance } else { self.combined(BinOp::Add, Term::read(self.var), distance) }
    }

    fn moved_by(&self, distance: Term) -> Term {
        Term::var(self.var).update(Some(BinOp::Add), distance)
    }

    fn replaced(&self, statements: &[Term], done: &Term) -> Vec<Term> {
        let value = |count| self.combined(BinOp::Add, self.after(done), self.sum(count));
        let replace = |(position, statement): (usize, &Term)| {
            let count = self.advances.iter().take_while(|own| own.position < position).count();
            let Some(own) = self.advances.get(count).filter(|own| own.position == position) else {
                return Some(self.put(statement, &value(count)));
            };
            let is_postfix = matches!(own.term.kind(), Kind::Increment { postfix: true, .. });
            let read = statement.rewrite(&mut |part| (part.id() == own.term.id()).then(|| Term::read(self.var)));
            (!own.term.is(statement)).then(|| self.put(&read, &value(count + usize::from(!is_postfix))))
        };
        statements.iter().enumerate().filter_map(replace).collect()
    }

    /// The code with the counter's value put in.
    fn put(&self, term: &Term, value: &Term) -> Term {
        let is_own = |pointer: &Term| pointer.as_read() == Some(self.var);
        match term.kind() {
            _ if !term.mentions(self.var) => term.clone(),
            _ if self.wraps => term.substitute(self.var, &value.clone().converted(self.var.ty())),
            _ if !self.var.ty().is_pointer() => {
                // The value names the counter too.
                let (own, value) = (self.var.renamed(self.var.name()), value.clone().converted(&Type::long()));
                let is_widened = |part: &Term| {
                    matches!(part.kind(), Kind::Cast(read) if read.as_read() == Some(&own))
                        && part.ty().same_as(value.ty())
                };
                let term = term.rename(self.var, &own).rewrite(&mut |part| is_widened(part).then(|| value.duplicate()));
                with_index(&term, &own, &value)
            }
            Kind::Deref(pointer) if is_own(pointer) => term.with_kind(Kind::Index(pointer.clone(), value.duplicate())),
            Kind::Index(pointer, at) if is_own(pointer) => {
                let at = in_long(BinOp::Add, value.duplicate(), signed(&self.put(at, value)));
                term.with_kind(Kind::Index(pointer.clone(), at))
            }
            _ if is_own(term) => {
                let moved = Term::binary(BinOp::Add, Term::read(self.var), value.duplicate());
                moved.with_notes(|notes| notes.clone_from(term.notes()))
            }
            _ => term.map_children(|part| self.put(part, value)),
        }
    }
}
