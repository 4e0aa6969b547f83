use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Notes, Result, Term, Type, Var};
use optitrust_legality::{
    counters::{advances, without_commas},
    motion::in_long,
    steady::Steady,
};

pub const STEP: Step = Step {
    name: "Loop.to_counted",
    params: &[Param::TARGET],
    summary: "Writes `while (n--)`, `do ... while (--n)`, `for (; n >= 4; n -= 4)`, a loop that walks a pointer to its \
        end, or a `for` with several advances as a `for` over one index. The other advances go to the end of the body, for `Loop.elim_counters`.",
    condition: "The loop tests a local counter, which every iteration advances by a constant, against a bound of local \
        variables that it does not change, and does not wrap round. Nothing jumps out of its body.",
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
        let Kind::Repeat(repeat) = term.kind() else {
            return Err(Diagnostic::unusable("the target is no `while` or `do`, and no `for` without a plain count")
                .at(&term, "it matches this"));
        };
        edit.prove(|_| match repeat.body.first_jump_out().or(repeat.body.first_label()) {
            Some(jump) => Err(Diagnostic::refused("an iteration may end early").at(jump, "here")),
            None => Ok(()),
        })?;
        let variables = Variables::of(&edit.function_around(id)?);
        let parts = |block: &Term| Vec::from_iter(block.statements().iter().flat_map(without_commas));
        let mut before = parts(&repeat.init);
        let mut statements = [parts(&repeat.body), parts(&repeat.advance)].concat();
        let (advance, test) = without_advance(&repeat.condition);
        before.extend(advance.filter(|_| repeat.tests_first).map(Term::duplicate));
        statements.extend(advance.cloned());
        let names = ["count", "i"].map(|stem| edit.fresh_name(stem, id));
        let is_read_later = |var: &Var| edit.is_live_after(id, var).unwrap_or(true);
        let is_unknown = |part: &Term| {
            matches!(part.kind(), Kind::Call(..) | Kind::Opaque(_)) && part.acts(&|function| edit.is_formula(function))
        };
        let old = Uncounted {
            may_stop: term.descendants().any(is_unknown),
            test: &test,
            tests_first: repeat.tests_first,
            wraps: edit.unit().dialect().wraps,
            statements: &statements,
            variables: &variables,
            names: &names,
            is_read_later: &is_read_later,
        };
        let (mut before, header, after) = (old.with_own_index(&before))
            .or_else(|| old.counting_down(&before))
            .or_else(|| old.falling_to_zero(&before))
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

/// `--n > 0` as `--n` and `n > 0`. A counter alone is compared with zero.
fn without_advance(test: &Term) -> (Option<&Term>, Term) {
    let (op, counter, bound) = match test.kind() {
        Kind::Binary(op, counter, bound) if op.is_comparison() => (*op, counter, bound.clone()),
        _ => (BinOp::Ne, test, Term::int(0)),
    };
    match counter.kind() {
        Kind::Increment { place, postfix: false, .. } | Kind::Set { place, op: Some(_), .. }
            if let Some(var) = place.as_var() =>
        {
            (Some(counter), Term::binary(op, Term::read(var), bound))
        }
        Kind::Get(_) => (None, Term::binary(op, counter.clone(), bound)),
        _ => (None, test.clone()),
    }
}

/// What comes before the new loop, the loop, and what comes after it.
type Counted = (Vec<Term>, Loop, Option<Term>);

struct Uncounted<'a> {
    test: &'a Term,
    /// False for `do`.
    tests_first: bool,
    /// Signed arithmetic wraps round.
    wraps: bool,
    /// A call may end the program before the loop comes to a test or an overflow.
    may_stop: bool,
    /// Those of one iteration.
    statements: &'a [Term],
    variables: &'a Variables,
    /// For the number of iterations, and for a new index.
    names: &'a [String; 2],
    is_read_later: &'a dyn Fn(&Var) -> bool,
}

impl Uncounted<'_> {
    /// Whether a run in which a signed counter moves away from its bound is undefined.
    fn is_runaway_undefined(&self) -> bool {
        !self.wraps && !self.may_stop
    }

    /// The counter that is tested, the position and amount of its only advance, and the comparison with the bound.
    fn tested(&self) -> Option<(&Var, usize, i128, BinOp, &Term)> {
        let Kind::Binary(op, counter, bound) = self.test.kind() else { return None };
        let (var, steady) = (counter.as_read()?, Steady::throughout(self.statements, None, self.variables));
        let [own] = &advances(self.statements, var, None, self.variables)?[..] else { return None };
        let step = own.amount.constant_value().filter(|step| (1..1 << 16).contains(&step.abs()))?;
        let approaches = match op {
            BinOp::Lt | BinOp::Le => step > 0,
            BinOp::Gt | BinOp::Ge => step < 0,
            _ => *op == BinOp::Ne && step.abs() == 1,
        };
        (approaches && steady.holds(bound, &|_| false)).then_some((var, own.position, step, *op, bound))
    }

    /// `for (int i = 0; i < n; i++, p += 2)`: the index is set last or to a constant, and nothing reads it after its advance.
    fn with_own_index(&self, before: &[Term]) -> Option<Counted> {
        let (index, position, step, comparison, stop) = self.tested().filter(|_| self.tests_first)?;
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
    fn counting_down(&self, before: &[Term]) -> Option<Counted> {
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
        let is_exact = is_compared || !int.signed || self.is_runaway_undefined();
        (self.tests_first && is_exact && !Writes::of(self.statements).vars.contains(var)).then_some(())?;
        let statements = [std::slice::from_ref(decrement), self.statements].concat();
        let (before, header, _) = self.counted(before, var, Term::read(var), statements);
        Some((before, header, (self.is_read_later)(var).then(|| decrement.duplicate())))
    }

    /// An integer of any type that falls to 0, or to less than a step from it.
    fn falling_to_zero(&self, before: &[Term]) -> Option<Counted> {
        let (var, _, step, op, bound) = self.tested()?;
        let (int, value) = (var.ty().as_int()?, Term::read(var));
        let limit = bound.constant_value().filter(|_| step < 0 && bound.ty().same_as(&Type::int()))?;
        let least = limit + i128::from(op != BinOp::Ge);
        // From below its bound, `n != 0` would run into an overflow.
        let is_exact = op != BinOp::Ne || limit == 0 && (!int.signed || self.is_runaway_undefined());
        (is_exact && least == -step).then_some(())?;
        let less_one = || Term::binary(BinOp::Sub, Term::read(var), Term::int(1));
        let count = match (self.tests_first, step) {
            (true, -1) => value,
            (true, _) => Term::binary(BinOp::Div, value, Term::int(-step)),
            (false, -1) if int.signed && op == BinOp::Ne => value,
            // From 0, an unsigned counter goes all the way round.
            (false, -1) if !int.signed && int.bits == 32 => {
                in_long(BinOp::Add, less_one().cast(&Type::long()), Term::int(1))
            }
            // No run gets to the end of 2⁶⁴ iterations, where the two loops would differ.
            (false, -1) if !int.signed => {
                let (before, header, after) = self.counted(before, var, less_one(), self.statements.to_vec());
                return Some((before, Loop { comparison: BinOp::Le, ..header }, after));
            }
            _ => return None,
        };
        Some(self.counted(before, var, count, self.statements.to_vec()))
    }

    /// A pointer or a signed integer that walks to its bound, and whose distance from that fits a `long`.
    fn walking(&self, before: &[Term]) -> Option<Counted> {
        let (var, _, step, op, bound) = self.tested()?;
        (!self.may_stop || self.tests_first && op != BinOp::Ne).then_some(())?;
        let is_narrow = |ty: &Type| ty.promoted().as_int().is_some_and(|int| int.signed && int.bits == 32);
        let is_signed = var.ty().as_int().is_some_and(|int| int.signed) && !self.wraps;
        let (value, length) = (Term::read(var), step.abs());
        let (low, high) = if step > 0 { (value.clone(), bound.clone()) } else { (bound.clone(), value.clone()) };
        let steps = |distance: Term| {
            let rounding = length - i128::from(!matches!(op, BinOp::Le | BinOp::Ge));
            in_long(BinOp::FloorDiv, in_long(BinOp::Add, distance, Term::int(rounding)), Term::int(length))
        };
        let count = match () {
            () if var.ty().is_pointer() => bound
                .ty()
                .element()?
                .same_as(var.ty().element()?)
                .then(|| steps(Term::binary(BinOp::Sub, high, low)))?,
            () if !is_signed || !is_narrow(bound.ty()) => return None,
            () if is_narrow(var.ty()) => steps(in_long(BinOp::Sub, high, low)),
            () if op == BinOp::Gt && bound.constant_value() == Some(0) => {
                let all_but_one = in_long(BinOp::Sub, Term::binary(BinOp::Max, value, Term::int(0)), Term::int(1));
                in_long(BinOp::Add, in_long(BinOp::FloorDiv, all_but_one, Term::int(length)), Term::int(1))
            }
            () => return None,
        };
        let count = if self.tests_first { count } else { Term::binary(BinOp::Max, count, Term::int(1)) };
        Some(self.counted(before, var, count, self.statements.to_vec()))
    }

    /// The loop of `count` iterations, which is computed from the first value of the counter `var`.
    fn counted(&self, before: &[Term], var: &Var, count: Term, statements: Vec<Term>) -> Counted {
        let ty = count.ty().unqualified();
        let (total, index) = (Var::local(&self.names[0], ty.constant()), Var::local(&self.names[1], ty));
        // A counter that only its own advance names keeps its first value.
        if !(self.is_read_later)(var)
            && let (users, others) = statements.iter().cloned().partition::<Vec<_>, _>(|own| own.mentions(var))
            && matches!(&users[..], [only] if matches!(only.kind(), Kind::Increment { place, .. } | Kind::Set { place, .. } if place.as_var() == Some(var)))
        {
            return (before.to_vec(), Loop::counting(&index, Term::int(0), count, others), None);
        }
        let header = Loop::counting(&index, Term::int(0), Term::read(&total), statements);
        ([before, &[Term::declare(&total, Some(count))]].concat(), header, None)
    }
}
