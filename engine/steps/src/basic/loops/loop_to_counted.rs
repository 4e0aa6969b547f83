use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Notes, Repeat, Result, Term, Type, Var};
use optitrust_legality::{
    counters::{advances, without_commas},
    motion::in_long,
};

pub const STEP: Step = Step {
    name: "Loop.to_counted",
    params: &[Param::TARGET],
    summary: "Writes `while (n--)`, a loop that walks a pointer to its end, or a `for` with several advances as a `for` over \
        one index. The other advances go to the end of the body, for `Loop.elim_counters`.",
    condition: "The loop tests a local counter, which every iteration advances by a constant, against a bound of local \
        variables that it does not change. Nothing jumps out of its body.",
    example: Example {
        c: "\
void kernel(unsigned n, float *to, const float *from) {
  while (n--) *to++ += *from++;
}
",
        script: r#"Loop.to_counted([cWhile()])"#,
    },
    run: |session, args| session.for_each(&args.target()?, to_counted),
};

pub fn to_counted(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let term = edit.term(id)?;
        let Kind::Repeat(repeat @ Repeat { tests_first: true, .. }) = term.kind() else {
            return Err(Diagnostic::unusable("the target is no `while`, and no `for` without a plain count")
                .at(&term, "it matches this"));
        };
        edit.prove(|_| match repeat.body.first_jump_out().or(repeat.body.first_label()) {
            Some(jump) => Err(Diagnostic::refused("an iteration may end early").at(jump, "here")),
            None => Ok(()),
        })?;
        let variables = Variables::of(&edit.function_around(id)?);
        let parts = |block: &Term| Vec::from_iter(block.statements().iter().flat_map(without_commas));
        let (before, statements) = (parts(&repeat.init), [parts(&repeat.body), parts(&repeat.advance)].concat());
        let names = ["count", "i"].map(|stem| edit.fresh_name(stem, id));
        let is_read_later = |var: &Var| edit.is_live_after(id, var).unwrap_or(true);
        let old = Uncounted {
            test: &repeat.condition,
            statements: &statements,
            variables: &variables,
            names: &names,
            is_read_later: &is_read_later,
        };
        let (mut before, header, after) = (old.with_own_index(&before))
            .or_else(|| old.counting_down(&before, edit.unit().dialect().wraps))
            .or_else(|| old.walking(&before))
            .ok_or_else(|| {
                Diagnostic::refused("the number of iterations is not known before the loop")
                    .at(&term, "this loop")
                    .help("compare a local variable that each iteration advances with a bound that none changes")
            })?;
        edit.because("the test fails after exactly so many iterations");
        let body = repeat.body.with_statements(header.body.statements().to_vec());
        let new = term.with_kind(Kind::For(Loop { body, ..header })).with_notes(|notes| *notes = Notes::default());
        before.extend([new].into_iter().chain(after));
        let is_scoped =
            repeat.init.statements().len() > 1 && repeat.init.statements().iter().any(|it| !it.declared().is_empty());
        edit.splice(id, if is_scoped { vec![Term::seq(before)] } else { before })
    })
}

/// What comes before the new loop, the loop, and what comes after it.
type Counted = (Vec<Term>, Loop, Option<Term>);

struct Uncounted<'a> {
    test: &'a Term,
    /// Those of one iteration.
    statements: &'a [Term],
    variables: &'a Variables,
    /// For the number of iterations, and for a new index.
    names: &'a [String; 2],
    is_read_later: &'a dyn Fn(&Var) -> bool,
}

impl Uncounted<'_> {
    /// The counter that is tested, the position and amount of its only advance, and the comparison with the bound.
    fn tested(&self) -> Option<(&Var, usize, i128, BinOp, &Term)> {
        let Kind::Binary(op, counter, bound) = self.test.kind() else { return None };
        let (var, changed) = (counter.as_read()?, Writes::of(self.statements).vars);
        let [own] = &advances(self.statements, var, None, self.variables)?[..] else { return None };
        let is_steady = |part: &Term| match part.kind() {
            Kind::Get(place) => {
                place.as_var().is_some_and(|var| self.variables.is_register(var) && !changed.contains(var))
            }
            _ => !part.acts(&|_| false),
        };
        let step = own.amount.constant_value().filter(|step| (1..1 << 16).contains(&step.abs()))?;
        let approaches = match op {
            BinOp::Lt | BinOp::Le => step > 0,
            BinOp::Gt | BinOp::Ge => step < 0,
            _ => *op == BinOp::Ne && step.abs() == 1,
        };
        (approaches && bound.descendants().all(is_steady)).then_some((var, own.position, step, *op, bound))
    }

    /// `for (int i = 0; i < n; i++, p += 2)`: the index is set last or to a constant, and nothing reads it after its advance.
    fn with_own_index(&self, before: &[Term]) -> Option<Counted> {
        let (index, position, step, comparison, stop) = self.tested()?;
        let at = before.iter().rposition(|part| part.mentions(index) || part.declared().contains(index))?;
        let (start, declares) = match before[at].kind() {
            Kind::Let(var, Some(start)) if var == index => (start, true),
            Kind::Set { place, op: None, value } if place.as_var() == Some(index) => (value, false),
            _ => return None,
        };
        let is_alone = matches!(self.statements[position].kind(), Kind::Set { place, .. } | Kind::Increment { place, .. } if place.as_var() == Some(index));
        let is_last = !self.statements[position + 1..].iter().any(|later| later.mentions(index));
        let can_wait = at + 1 == before.len() || start.constant_value().is_some();
        (index.ty().as_int().is_some() && stop.ty().as_int().is_some() && is_alone && is_last && can_wait)
            .then_some(())?;
        let without = |all: &[Term], at: usize| [&all[..at], &all[at + 1..]].concat();
        let header = Loop::counting(index, start.clone(), stop.clone(), without(self.statements, position));
        Some((without(before, at), Loop { declares, comparison, step: Term::int(step), ..header }, None))
    }

    /// `while (n--)` and `while (n-- > 0)`. The first is undefined for a negative `n`, unless that wraps.
    fn counting_down(&self, before: &[Term], wraps: bool) -> Option<Counted> {
        let (decrement, is_compared) = match self.test.kind() {
            Kind::Binary(BinOp::Gt, own, zero)
                if zero.constant_value() == Some(0) && zero.ty().same_as(&Type::int()) =>
            {
                (own, true)
            }
            _ => (self.test, false),
        };
        let Kind::Increment { place, down: true, postfix: true } = decrement.kind() else { return None };
        let var = place.as_var().filter(|var| self.variables.is_register(var))?;
        let int = var.ty().as_int().filter(|int| (32..=64).contains(&int.bits))?;
        (!Writes::of(self.statements).vars.contains(var) && (is_compared || !int.signed || !wraps)).then_some(())?;
        let statements = [std::slice::from_ref(decrement), self.statements].concat();
        Some(self.counted(
            before,
            Term::read(var),
            statements,
            (self.is_read_later)(var).then(|| decrement.duplicate()),
        ))
    }

    /// `p < end` for a pointer, and `n > 0` for an integer that falls by one.
    fn walking(&self, before: &[Term]) -> Option<Counted> {
        let (var, _, step, op, bound) = self.tested()?;
        let count = match op {
            BinOp::Gt if step == -1 && bound.constant_value() == Some(0) && bound.ty().same_as(&Type::int()) => {
                var.ty().as_int().map(|_| Term::read(var))?
            }
            BinOp::Lt | BinOp::Ne
                if step > 0 && var.ty().is_pointer() && bound.ty().element()?.same_as(var.ty().element()?) =>
            {
                let distance = Term::binary(BinOp::Sub, bound.clone(), Term::read(var));
                in_long(BinOp::FloorDiv, in_long(BinOp::Add, distance, Term::int(step - 1)), Term::int(step))
            }
            _ => return None,
        };
        Some(self.counted(before, count, self.statements.to_vec(), None))
    }

    fn counted(&self, before: &[Term], count: Term, statements: Vec<Term>, after: Option<Term>) -> Counted {
        let ty = count.ty().unqualified();
        let (total, index) = (Var::local(&self.names[0], ty.constant()), Var::local(&self.names[1], ty));
        // A counter that only its own advance names is the bound itself.
        if let Some(var) = count.as_read().filter(|var| !(self.is_read_later)(var))
            && let (users, others) = statements.iter().cloned().partition::<Vec<_>, _>(|own| own.mentions(var))
            && matches!(&users[..], [only] if only.child(0).as_var() == Some(var) && matches!(only.kind(), Kind::Increment { .. } | Kind::Set { .. }))
        {
            return (before.to_vec(), Loop::counting(&index, Term::int(0), count, others), None);
        }
        let header = Loop::counting(&index, Term::int(0), Term::read(&total), statements);
        ([before, &[Term::declare(&total, Some(count))]].concat(), header, after)
    }
}
