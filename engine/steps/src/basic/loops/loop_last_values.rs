use crate::{
    Call, Example, Param, Session, Step,
    basic::{prepare_loop, scalars::variable_localize::with_own_variable},
};
use optitrust_analysis::{Access, Base, Condition, Pair, Proof, Region, Variables, Writes, assigns_before_reading};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{
    Program,
    copying::{check_copyable, copy},
    reorder::with_index,
};
use optitrust_legality::{
    concurrency::refuse_directives,
    count::Count,
    entry::{entry_test, under},
    motion::{in_long, refuse_skippable, tidied, writes},
};
use std::collections::BTreeSet;

pub const STEP: Step = Step {
    name: "Loop.last_values",
    params: &[Param::TARGET],
    summary: "Gives each iteration its own copy of the variables that are read after the loop, and computes their last \
        values once, outside it.",
    condition: "Every iteration assigns each variable before it reads it, by statements that have no other effect. \
        The cells that these read in the last iteration are the same after the loop, or else before it.",
    example: Example {
        c: "\
double kernel(int n, const double *a, double *b) {
  double t = 0;
  for (int i = 0; i < n; i++) {
    t = a[i] + 1;
    b[i] = t * t;
  }
  return t;
}
",
        script: r#"Loop.last_values([cFor("i")])
Omp.simd([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, last_values),
};

/// The variables that each iteration sets anew, and that are read after the loop.
pub fn read_later(program: &Program, term: &Term) -> BTreeSet<Var> {
    let (Some(header), Ok(function)) = (term.as_loop(), program.function_around(term.id())) else {
        return BTreeSet::new();
    };
    let (variables, body) = (Variables::of(&function), &header.body);
    let mut vars = &Writes::of([body]).vars & &body.free_vars();
    vars.retain(|var| is_set_anew(body, var, &variables) && program.is_live_after(term.id(), var).unwrap_or(false));
    vars
}

fn is_set_anew(body: &Term, var: &Var, variables: &Variables) -> bool {
    variables.is_register(var) && body.fixed_use_of(var).is_none() && assigns_before_reading(body.statements(), var)
}

pub fn last_values(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (count, region) = Count::of(edit, id)?;
        let (term, body) = (&count.term, &count.header.body);
        let wanted = read_later(edit, term);
        if wanted.is_empty() {
            return Err(Diagnostic::refused("no variable that every iteration sets anew is read after the loop")
                .at(term, "this loop"));
        }
        let slice = Slice::of(body, wanted);
        let outer = &slice.vars & &body.free_vars();
        let mut proof = edit.proof(id)?;
        let is_after = edit.prove(|edit| {
            slice.check(edit, &region, body, &outer)?;
            edit.because("the statements read the same cells as in the last iteration");
            let after = proof.attempt(|proof| slice.check_after(&region, body, proof));
            after
                .map(|()| true)
                .or_else(|error| slice.check_before(&region, body, &mut proof).map(|()| false).or(Err(error)))
        })?;

        let again = Term::seq(slice.statements.clone());
        check_copyable(&again)?;
        let steps = count.steps_between(count.start.clone(), count.end.clone());
        let last = count.after(count.start.clone(), in_long(BinOp::Sub, steps, Term::int(1)));
        let again = copy(&with_index(&again, &count.header.index, &last));
        let has_scope = again.statements().iter().any(|own| own.as_loop().is_none() && !own.declared().is_empty());
        let again = if has_scope { vec![again] } else { again.statements().to_vec() };
        let again = under(entry_test(&region, term, &mut proof)?, again);

        let body = slice.without_unused(body);
        let body = (&outer & &body.free_vars()).iter().fold(body, |body, var| with_own_variable(&body, var));
        let new = vec![term.with_loop(|header| header.body = body)];
        let new = tidied(edit, id, if is_after == Some(false) { [again, new] } else { [new, again] }.concat())?;
        edit.splice(id, new)
    })
}

/// The statements of a body that compute some variables, and all the variables that they set.
struct Slice {
    statements: Vec<Term>,
    vars: BTreeSet<Var>,
}

impl Slice {
    fn of(body: &Term, mut vars: BTreeSet<Var>) -> Self {
        let set_by = |statement: &Term| {
            let declared = statement.declared().iter().filter(|_| statement.as_loop().is_none());
            &(&Writes::of([statement]).vars & &statement.free_vars()) | &declared.cloned().collect()
        };
        let all: BTreeSet<Var> = body.statements().iter().flat_map(set_by).collect();
        loop {
            let statements = Vec::from_iter(body.statements().iter().filter(|own| !set_by(own).is_disjoint(&vars)));
            let known = vars.len();
            vars.extend(statements.iter().flat_map(|own| &set_by(own) | &(&own.free_vars() & &all)));
            if vars.len() == known {
                return Self { statements: statements.into_iter().cloned().collect(), vars };
            }
        }
    }

    fn holds(&self, statement: &Term) -> bool {
        self.statements.iter().any(|own| own.is(statement))
    }

    /// Proves that the statements do nothing but set their variables, from no value of an earlier iteration.
    fn check(&self, program: &Program, region: &Region, body: &Term, outer: &BTreeSet<Var>) -> Result<()> {
        if let Some(jump) = body.first_jump_out() {
            return Err(Diagnostic::refused("an iteration may end early").at(jump, "here"));
        }
        if let Some(var) = outer.iter().find(|var| !is_set_anew(body, var, region.variables())) {
            return Err(Diagnostic::refused(format!("the last values depend on `{var}` of earlier iterations"))
                .at(body, "in this loop"));
        }
        let is_plain = |part: &Term| !matches!(part.kind(), Kind::Call(..) | Kind::Opaque(_)) || program.is_pure(part);
        for statement in &self.statements {
            refuse_directives(statement)?;
            let stores = writes(region.accesses_in(statement)).any(|access| !is_register(region, access));
            if stores || !statement.descendants().all(is_plain) {
                return Err(Diagnostic::refused("a statement that computes a last value has another effect")
                    .at(statement, "this would run once more"));
            }
        }
        Ok(())
    }

    /// Proves that the rest of an iteration leaves alone the cells that the statements have read.
    fn check_after(&self, region: &Region, body: &Term, proof: &mut Proof) -> Result<()> {
        for (position, own) in body.statements().iter().enumerate().filter(|(_, own)| self.holds(own)) {
            let later = body.statements()[position + 1..].iter().flat_map(|later| writes(region.accesses_in(later)));
            let found = region.forbid(cells(region, own), later, 1, &|_| Condition::TRUE, proof);
            found.map_err(|found| found.refusal("compute a last value after the loop"))?;
        }
        Ok(())
    }

    /// Proves that nothing earlier in the loop writes the cells that the statements read.
    fn check_before(&self, region: &Region, body: &Term, proof: &mut Proof) -> Result<()> {
        refuse_skippable(region, body.statements(), body)?;
        for (position, own) in body.statements().iter().enumerate().filter(|(_, own)| self.holds(own)) {
            for (at, other) in body.statements().iter().enumerate() {
                let is_earlier = |pair: &Pair| pair.distance(0).at_least(i128::from(at > position));
                let found = region.forbid(writes(region.accesses_in(other)), cells(region, own), 0, &is_earlier, proof);
                found.map_err(|found| found.refusal("compute a last value before the loop"))?;
            }
        }
        Ok(())
    }

    /// The body, less the statements that only served the last values.
    fn without_unused(&self, body: &Term) -> Term {
        let others = body.statements().iter().filter(|own| !self.holds(own));
        let used = Self::of(body, &others.flat_map(Term::free_vars).collect() & &self.vars);
        let kept = body.statements().iter().filter(|own| !self.holds(own) || used.holds(own));
        body.with_statements(kept.cloned().collect())
    }
}

fn is_register(region: &Region, access: &Access) -> bool {
    matches!(&access.location.base, Base::Object { var, .. } if region.variables().is_register(var))
}

/// The statement's accesses to memory.
fn cells<'a>(region: &'a Region, statement: &Term) -> impl Iterator<Item = &'a Access> {
    region.accesses_in(statement).iter().filter(|access| !is_register(region, access))
}
