//! OpenMP counts a loop's iterations before the first, in the type of its index, and that may overflow where the loop
//! itself does not: `for (int x = lo; x < hi; x++)` has `hi - lo` of them, or none.
//!
//! Unless it is proved that the count fits, an empty loop is skipped by a test, and a long one gets a wider index.

use crate::{helpers::Helpers, tiles::index};
use optitrust_analysis::{Affine, Condition, defined, is_speculable};
use optitrust_ast::{BinOp, IntType, Loop, Path, Storage, Term, Type, Var};
use optitrust_kernel::Program;
use optitrust_legality::{bounds, concurrency::collapsed};

/// A loop of more iterations than this would run for months.
const MOST_ITERATIONS: i128 = 1 << 53;

/// The loop `term` of the function, which has a pragma, in a form whose count OpenMP computes rightly.
pub fn countable(program: &Program, function: &Term, term: &Term, helpers: &Helpers) -> Term {
    let nest = Vec::from_iter(collapsed(term).into_iter().filter_map(Term::as_loop));
    let parallel = nest[0].mode.parallel.as_ref();
    // gcc also computes the bounds of each thread's share in the index's type.
    let has_chunks = parallel.and_then(|it| it.schedule.as_ref()).is_some_and(|it| it.starts_with("static,"));
    let is_narrow = |int: IntType| parallel.is_some() && int.bits < if has_chunks { 64 } else { 32 };
    // It counts a collapsed nest in the widest type of its indices.
    let constant_count =
        |header: &&Loop| Some((header.stop.constant_value()? - header.start.constant_value()?).abs() + 1);
    let total = nest.iter().try_fold(1, |total: i128, header| total.checked_mul(constant_count(header)?));
    let may_be_many = nest.len() > 1 && total.is_none_or(|total| total > IntType::INT.max());
    let (mut new, mut tests, mut path) = (term.clone(), vec![], Path::default());
    let body = Path([vec![3], [0, 3].repeat(nest.len() - 1)].concat());
    for (depth, header) in nest.iter().enumerate() {
        let Some(int) = header.index.ty().as_int() else { continue };
        let ends = Ends::of(program, function, term, header);
        let overflows = |int| ends.as_ref().is_none_or(|ends| ends.may_overflow_when_entered(int));
        let counter = match is_narrow(int) || may_be_many && depth == 0 && int.bits < 64 || overflows(int) {
            false => Some(int),
            true => Some(IntType::LONG).filter(|long| int.bits < 64 && (ends.is_none() || !overflows(*long))),
        };
        let is_wrong_when_empty =
            counter.zip(ends.as_ref()).is_none_or(|(int, ends)| ends.may_overflow_when_empty(int));
        // The source computes the bounds of an inner loop only if the outer ones are entered.
        let guards_inner =
            nest[depth + 1..].iter().any(|inner| !is_speculable(&inner.start) || !is_speculable(&inner.stop));
        if is_wrong_when_empty || guards_inner && ends.as_ref().is_none_or(Ends::may_be_empty) {
            tests.push(Term::binary(header.comparison, first_value(header), header.stop.duplicate()));
        }
        if counter != Some(int) {
            let (wide, old_body) = (Recounted::of(header, counter.is_some(), helpers), new.at(&body).clone());
            new = new.replace_at(&body, wide.body(header, &old_body));
            new = new.replace_at(&path, new.at(&path).with_loop(|header| wide.set(header)));
        }
        path.0.extend([3, 0]);
    }
    match Term::fold(BinOp::And, tests) {
        Some(test) => super::in_place_of(&new, |bare| vec![Term::branch(test, vec![bare], vec![])]),
        None => new,
    }
}

/// The first value of the index, in its type.
fn first_value(header: &Loop) -> Term {
    let (start, ty) = (header.start.duplicate(), header.index.ty());
    // A small constant compares alike in any type, unless the bound may be negative and the index's type is unsigned.
    let is_plain = start.constant_value().is_some_and(|value| (0..128).contains(&value))
        && [ty, header.stop.ty()].map(|ty| ty.as_int().map(|int| int.signed)) != [Some(false), Some(true)];
    if is_plain { start } else { start.converted(ty) }
}

/// What is known of a loop's header.
struct Ends {
    start: Affine,
    /// The first value beyond the bound.
    end: Affine,
    step: i128,
    context: Condition,
}

impl Ends {
    /// The header is computed where the loop `at` stands.
    fn of(program: &Program, function: &Term, at: &Term, header: &Loop) -> Option<Self> {
        let (index, compared) = (header.index.ty().as_int()?, header.index.ty().common(header.stop.ty()));
        let step = header.step.constant_value().filter(|step| *step != 0)?;
        let start = match header.start.span().is_none() && header.start.ty().same_as(&Type::long()) {
            // Steps have shown that such a start fits.
            true => header.start.duplicate(),
            false => header.start.duplicate().converted(header.index.ty()),
        };
        let stop = header.stop.duplicate().converted(&compared);
        let values =
            [&start, &stop].map(|value| Term::declare(&Var::local("end", value.ty().clone()), Some(value.clone())));
        let (path, probe) = (function.path_to(at.id())?, Term::seq(values.into()));
        let region = program.region_in(&function.replace_at(&path, probe.clone()), &path, 1).ok()?;
        let value = |term: &Term| Some(region.point(term).value.as_ref()?.affine());
        let (start, stop, compared) = (value(&start)?, value(&stop)?, compared.as_int()?);
        let end = stop.clone() + if bounds::is_inclusive(header.comparison) { step.signum() } else { 0 };
        let (low, high) = (index.min().max(compared.min()), index.max().min(compared.max()));
        let mut ends = Self { start, end, step, context: Condition::TRUE };
        // The loop is a plain count, so its index does not wrap.
        let beyond = ends.start.clone() + ends.count() * step;
        let is_plain = ends.start.between(low, high) & (ends.is_empty() | beyond.between(low, high));
        let in_type = if compared.bits < 128 { stop.between(compared.min(), compared.max()) } else { Condition::TRUE };
        ends.context = is_plain & in_type & ends.count().at_most(MOST_ITERATIONS) & &*region.point(&probe).context;
        Some(ends)
    }

    fn distance(&self) -> Affine {
        (self.end.clone() - &self.start) * self.step.signum()
    }

    fn count(&self) -> Affine {
        self.distance().ceil_div(self.step.abs())
    }

    fn is_empty(&self) -> Condition {
        self.distance().at_most(0)
    }

    fn may(&self, case: Condition) -> bool {
        !defined(case & &self.context, []).is_impossible()
    }

    fn may_be_empty(&self) -> bool {
        self.may(self.is_empty())
    }

    /// A compiler may add the step to the end or to the distance, before it divides.
    fn overflow(&self, int: IntType) -> Condition {
        let rounding = self.step.abs() - 1;
        let end = self.end.clone() + rounding * self.step.signum();
        // The sum of an unsigned end may wrap on the way.
        let sums = [self.end.clone(), self.distance(), self.distance() + rounding]
            .into_iter()
            .chain(int.signed.then_some(end));
        Condition::any(sums.map(|sum| !sum.between(int.min(), int.max())))
    }

    fn may_overflow_when_entered(&self, int: IntType) -> bool {
        self.may(self.overflow(int) & !self.is_empty())
    }

    fn may_overflow_when_empty(&self, int: IntType) -> bool {
        self.may(self.overflow(int) & self.is_empty())
    }
}

/// Another header for the same iterations.
struct Recounted {
    header: Loop,
    /// The old index, from the new one.
    value: Term,
}

impl Recounted {
    /// If `is_widened`, the index is the same number as a `long`; otherwise it counts the iterations from 0.
    fn of(old: &Loop, is_widened: bool, helpers: &Helpers) -> Self {
        if is_widened {
            let is_substituted = index::is_replaceable(old);
            let name = if is_substituted {
                old.index.name().into()
            } else {
                helpers.fresh_name(&format!("{}_wide", old.index))
            };
            let index = old.index.derive(&name, Type::long(), Storage::Local);
            let (start, stop, value) = (bounds::start_of(old), bounds::stop_of(old), Term::read(&index));
            return Self { header: Loop { index, start, stop, ..old.clone() }, value };
        }
        let unsigned = Type::from(IntType::UNSIGNED_LONG);
        let index = Var::local(&helpers.fresh_name(&format!("{}_number", old.index)), unsigned.clone());
        let is_rising = matches!(old.comparison, BinOp::Lt | BinOp::Le)
            || old.comparison == BinOp::Ne && old.step.constant_value() > Some(0);
        let start = || old.start.duplicate().converted(old.index.ty()).converted(&unsigned);
        let (stop, step) = (old.stop.duplicate().converted(&unsigned), || old.step.duplicate().converted(&unsigned));
        let (distance, size) = match is_rising {
            true => (Term::binary(BinOp::Sub, stop, start()), step()),
            false => (Term::binary(BinOp::Sub, start(), stop), Term::unary(optitrust_ast::UnOp::Neg, step())),
        };
        let reach = if bounds::is_inclusive(old.comparison) {
            distance
        } else {
            Term::binary(BinOp::Sub, distance, Term::int(1))
        };
        let count = Term::binary(BinOp::Add, Term::binary(BinOp::Div, reach, size), Term::int(1));
        let value = Term::binary(BinOp::Add, start(), Term::binary(BinOp::Mul, Term::read(&index), step()));
        Self { header: Loop::counting(&index, Term::int(0), count, vec![]), value }
    }

    fn set(&self, header: &mut Loop) {
        *header = Loop { body: header.body.clone(), mode: header.mode.clone(), ..self.header.clone() };
    }

    fn body(&self, old: &Loop, body: &Term) -> Term {
        if self.header.index.name() == old.index.name() {
            return index::with_index(body, &old.index, &self.value);
        }
        let declaration = Term::declare(&old.index, Some(self.value.clone().cast(old.index.ty())));
        let declaration = body.mentions(&old.index).then_some(declaration);
        body.with_statements(declaration.into_iter().chain(body.statements().iter().cloned()).collect())
    }
}
