//! From assumptions to the tests of a guard.
//!
//! The guard runs before the site, for every call: it may use only values that are the same there as where the steps
//! relied on them, and nothing in it may trap or overflow.

mod arithmetic;
mod extent;
mod inputs;
mod reads;
mod rows;

use crate::helpers::{Helper, Helpers};
use extent::Extent;
use inputs::StandIn;
use optitrust_analysis::{
    Assumption, Base, Condition, Footprint, LARGEST_SIZE, Limit, Location, Meaning, Poly, Symbol, Variables, Writes,
    defined, row_and_column,
};
use optitrust_ast::{BinOp, Diagnostic, Kind, Result, Term, Var};
use optitrust_isl::Constraint;
use optitrust_kernel::{Assumed, Program, site::Site};
use std::collections::{BTreeMap, BTreeSet};

/// A loop of at most this many iterations is no real work, so the guard may leave it to the fallback.
const FEW_ITERATIONS: i128 = 3;

/// The most ranges of one array that a guard tests. Each new one is compared with all the others.
const MAX_RANGES: usize = 32;
/// A constant bound on a buffer's length past this may come from the range of a type.
const SUSPECT_LENGTH: i128 = 1 << 20;

pub struct Guard<'a> {
    /// The program that the fallback comes from, and its function.
    baseline: &'a Program,
    old: &'a Term,
    site: &'a Site,
    variables: Variables,
    visible: BTreeSet<Var>,
    /// What the old or the new statements assign or declare.
    assigned: BTreeSet<Var>,
    declared: BTreeSet<Var>,
    stand_ins: Vec<StandIn>,
    /// The values that the guard has bounded, to keep its arithmetic from overflowing.
    limits: BTreeMap<Symbol, i128>,
    /// Each test may rely on those before it.
    tests: Vec<Term>,
    /// What the tests so far establish.
    known: Condition,
    /// What is known of the sizes alone: their limits, and how their quotients follow from them.
    small: Condition,
    /// Pairs of footprints that are still to be tested.
    pairs: Vec<(Footprint, Footprint)>,
    /// The cells of tables whose rows are to be tested against each other.
    distinct: Vec<Footprint>,
    /// The least sizes that the tests for small calls ask for, if there are such tests. Nothing may rely on them.
    paid: Option<Condition>,
}

/// The cells of one array that take part in a test.
struct Array {
    address: Term,
    /// For a table, those within each row.
    extents: Vec<Extent>,
    table: Option<rows::Table>,
}

impl<'a> Guard<'a> {
    /// The old statements may assign the `settled` variables, but the assumptions speak of their first values.
    pub fn new(
        baseline: &'a Program,
        old: &'a Term,
        new: &Term,
        site: &'a Site,
        settled: &BTreeSet<Var>,
    ) -> Result<Self> {
        let block = old.at(&site.block);
        let position = match block.statements().get(site.start) {
            Some(first) => optitrust_kernel::Position::Before(first.id()),
            None => optitrust_kernel::Position::Last(block.id()),
        };
        let statements = || site.old(old).iter().chain(site.changed(new));
        Ok(Self {
            baseline,
            old,
            site,
            variables: Variables::of(old),
            visible: baseline.visible_from(position)?.into_iter().collect(),
            assigned: &Writes::of(statements()).vars - settled,
            declared: statements().flat_map(Term::descendants).flat_map(Term::declared).cloned().collect(),
            stand_ins: vec![],
            limits: BTreeMap::new(),
            tests: vec![],
            known: Condition::TRUE,
            small: Condition::TRUE,
            pairs: vec![],
            distinct: vec![],
            paid: None,
        })
    }

    /// The values that the assumptions treat as fixed and the guard cannot compute, other than loop indices.
    pub fn missing(&mut self, assumptions: &[&Assumed]) -> BTreeSet<Symbol> {
        let symbols = assumptions.iter().flat_map(|assumed| symbols_of(&assumed.assumption));
        symbols.filter(|symbol| symbol.is_parameter() && self.translate(symbol).is_none()).collect()
    }

    /// Adds the tests for all but the overlaps, which [`Self::tests`] adds.
    pub fn assume(&mut self, assumed: &Assumed, helpers: &Helpers) -> Result<()> {
        let outcome = match &*assumed.assumption {
            Assumption::Never(violation) => self.rule_out(violation),
            Assumption::Fits { value, domain, low, high } => self.fit(value, domain, *low, *high),
            Assumption::Size(size, limit) => self.keep_within(size, *limit),
            Assumption::Test(test) => self.evaluated(&test.0).map(|test| self.require(test)),
            Assumption::Pays(test) => {
                let parts = optitrust_kernel::bounds::operands(&test.0, BinOp::And);
                let sizes = Vec::from_iter(parts.iter().filter_map(|part| self.least_size(part)));
                self.paid = Some(Condition::all(sizes.into_iter().chain(self.paid.take())));
                let parts = Vec::from_iter(parts.into_iter().filter_map(|part| self.with_sizes_evaluated(part)));
                self.tests.extend(Term::fold(BinOp::And, parts).map(|test| helpers.call(Helper::Pays, vec![test])));
                Ok(())
            }
            Assumption::DistinctRows(cells) => {
                self.distinct.extend(cells.iter().cloned());
                Ok(())
            }
            Assumption::Disjoint(a, b) => {
                self.pairs.push((a.clone(), b.clone()));
                Ok(())
            }
        };
        outcome.map_err(|error| match &assumed.span {
            Some(span) => error.label(&span.first_line(), "a step on this code needs the test"),
            None => error,
        })
    }

    /// A test such as `n >= 8` as a condition.
    fn least_size(&mut self, test: &Term) -> Option<Condition> {
        let Kind::Binary(BinOp::Ge, size, least) = test.kind() else { return None };
        size.ty().as_int()?;
        let var =
            size.as_read().filter(|var| self.variables.is_register(var)).cloned().or_else(|| self.stand_in(size))?;
        Some(optitrust_analysis::Affine::symbol(Symbol::variable(&var, 0)).at_least(least.constant_value()?))
    }

    /// The test as the guard computes it. Its integers are taken one by one, so that those which the source is about to
    /// compute need no tests of their own.
    fn with_sizes_evaluated(&mut self, test: &Term) -> Option<Term> {
        let is_float = |term: &Term| term.ty().as_float().is_some();
        let is_harmless = match test.kind() {
            _ if test.constant_value().is_some() => return Some(test.duplicate()),
            Kind::Binary(BinOp::Ge | BinOp::Gt | BinOp::Le | BinOp::Lt, ..) => true,
            Kind::Binary(BinOp::Mul, ..) | Kind::Cast(_) => is_float(test),
            _ => false,
        };
        if !is_harmless {
            return self.evaluated(test).ok();
        }
        let parts = test.children().into_iter().map(|part| self.with_sizes_evaluated(part));
        let mut parts = parts.collect::<Option<Vec<_>>>()?.into_iter();
        Some(test.with_fresh_id().map_children(|part| parts.next().unwrap_or_else(|| part.clone())))
    }

    /// All the tests, in the order in which they must run.
    pub fn tests(mut self, helpers: &Helpers) -> Result<Vec<Term>> {
        let (mut arrays, mut pairs) = (Vec::<Array>::new(), BTreeSet::new());
        let mut placed: Vec<(Footprint, usize)> = vec![];
        let distinct = std::mem::take(&mut self.distinct).into_iter();
        let distinct: BTreeSet<usize> =
            distinct.map(|cells| self.place(cells, &mut arrays, &mut placed)).collect::<Result<_>>()?;
        let mut admitted = vec![];
        // Computing an extent may read a cell, which must then be apart from the writes as well.
        loop {
            for (a, b) in std::mem::take(&mut self.pairs) {
                if self.is_made_here(&a.base) && self.address(Self::holder(&b.base)).is_ok()
                    || self.is_made_here(&b.base) && self.address(Self::holder(&a.base)).is_ok()
                {
                    continue;
                }
                let (a, b) = (self.place(a, &mut arrays, &mut placed)?, self.place(b, &mut arrays, &mut placed)?);
                if a == b {
                    let name = optitrust_c::show(&arrays[a].address);
                    return Err(untestable(format!("`{name}` would have to be apart from itself")));
                }
                pairs.insert((a.min(b), a.max(b)));
            }
            for table in arrays.iter().filter_map(|array| array.table.as_ref()) {
                for rows in &table.rows {
                    let range = (table.first.clone(), rows.low.clone(), rows.high.clone());
                    if !admitted.contains(&range) {
                        self.admit(&table.first, rows)?;
                        admitted.push(range);
                    }
                }
            }
            if self.pairs.is_empty() {
                break;
            }
        }
        let (flat, of_rows): (Vec<_>, Vec<_>) = pairs
            .into_iter()
            .map(|(a, b)| (&arrays[a], &arrays[b]))
            .partition(|(a, b)| a.table.is_none() && b.table.is_none());
        for (a, b) in flat {
            for (x, y) in a.extents.iter().flat_map(|x| b.extents.iter().map(move |y| (x, y))) {
                let arguments = [self.cells(&a.address, &x.low, &x.high)?, self.cells(&b.address, &y.low, &y.high)?];
                self.require(helpers.call(Helper::Apart, arguments.concat()));
            }
        }
        self.spare_short_rows(&arrays, helpers)?;
        distinct.into_iter().try_for_each(|own| self.keep_rows_apart(&arrays[own], None, helpers))?;
        for (a, b) in of_rows {
            let (table, other) = if a.table.is_some() { (a, b) } else { (b, a) };
            self.keep_rows_apart(table, Some(other), helpers)?;
        }
        Ok(self.tests)
    }

    /// An object that the site creates cannot be where a pointer from before the site points.
    fn is_made_here(&self, base: &Base) -> bool {
        match base {
            Base::Object { var, .. } => {
                var.is_automatic() && self.declared.contains(var) || var.storage() == optitrust_ast::Storage::Scratch
            }
            Base::Pointer { origin: Some(var), .. } => self.declared.contains(var) && self.variables.is_allocated(var),
            _ => false,
        }
    }

    /// Adds the footprint to the extents of its array, and returns that array's position.
    fn place(
        &mut self,
        new: Footprint,
        arrays: &mut Vec<Array>,
        placed: &mut Vec<(Footprint, usize)>,
    ) -> Result<usize> {
        let (address, table) = (self.address(Self::holder(&new.base))?, new.base.table());
        let is_same =
            |array: &Array| array.address.same_as(&address) && array.table.as_ref().map(|it| &it.first) == table;
        let position = arrays.iter().position(is_same).unwrap_or(arrays.len());
        if position == arrays.len() {
            let table = table.map(|first| rows::Table { first: first.clone(), rows: vec![] });
            arrays.push(Array { address, extents: vec![], table });
        }
        // Equal footprints from different steps may mean different unknown values.
        let is_plain = !Symbol::sources(new.domain.symbols()).iter().any(inputs::is_unknown_with_term);
        if !(is_plain && placed.contains(&(new.clone(), position))) {
            let name = Location::whole(new.base.clone());
            let mut extent = |offset: &Poly| {
                self.extent(offset, &new.domain).map_err(|reason| {
                    untestable(format!("the part of `{name}` that the code touches {reason}")).help(
                        "if the arrays never overlap, declare the pointers `restrict` or pass `--assume-no-alias`",
                    )
                })
            };
            let [row, column] = row_and_column(&new.offset);
            if let Some(table) = &mut arrays[position].table {
                extent(&row)?.into_iter().for_each(|rows| rows.add_to(&mut table.rows));
            }
            extent(&column)?.into_iter().for_each(|extent| extent.add_to(&mut arrays[position].extents));
            if arrays[position].extents.len() > MAX_RANGES {
                return Err(untestable(format!("it would test more than {MAX_RANGES} ranges of `{name}`"))
                    .help("if the arrays never overlap, declare the pointers `restrict` or pass `--assume-no-alias`"));
            }
            placed.push((new, position));
        }
        Ok(position)
    }

    /// The arguments of `apart` for one array.
    fn cells(&mut self, address: &Term, low: &Poly, high: &Poly) -> Result<Vec<Term>> {
        let cell = address.ty().element().map_or(address.ty(), |element| element.cell()).unqualified();
        let size = Term::new(Kind::SizeOf(cell), optitrust_ast::IntType::UNSIGNED_LONG.into());
        Ok(vec![address.duplicate(), self.number(low)?, self.number(&(high.clone() + 1.into()))?, size])
    }

    fn require(&mut self, test: Term) {
        for test in optitrust_kernel::bounds::operands(&test, BinOp::And) {
            if !always_holds(test) && !self.tests.iter().any(|old| old.same_as(test)) {
                self.tests.push(test.clone());
            }
        }
    }

    /// Requires a condition on values that the guard can compute.
    fn require_that(&mut self, condition: Condition) -> Result<()> {
        if !defined(self.known.clone(), condition.symbols()).implies(&condition) {
            let test = self.condition(&condition)?;
            self.require(test);
            self.known = condition & &self.known;
        }
        Ok(())
    }

    fn keep_within(&mut self, size: &Var, limit: Limit) -> Result<()> {
        let symbol = Symbol::size(size);
        self.rule_out(&!limit.of(size))?;
        if self.translate(&symbol) == Some(symbol.clone().into()) {
            self.small = limit.of(size) & &self.small;
            self.limits.extend((limit == Limit::Small).then_some((symbol, LARGEST_SIZE)));
        }
        Ok(())
    }

    fn rule_out(&mut self, violation: &Condition) -> Result<()> {
        let missing = violation.symbols().into_iter().find(|s| s.is_parameter() && self.translate(s).is_none());
        let violation = self.projected(violation);
        let types = defined(self.small.clone(), violation.symbols());
        let cases = violation.cases(&types).ok_or_else(|| untestable("a condition on the sizes is too complex"))?;
        for case in cases {
            let is_nonempty = |constraint: &&Constraint<Symbol>| match constraint {
                Constraint::NonNegative(side) => {
                    matches!(Vec::from_iter(side.terms())[..], [(optitrust_isl::Atom::Symbol(_), 1)])
                        && (-FEW_ITERATIONS..0).contains(&side.constant)
                }
                Constraint::Zero(_) => false,
            };
            let essence: Vec<_> = case.iter().filter(|constraint| !is_nonempty(constraint)).cloned().collect();
            match (&missing, essence.is_empty()) {
                (Some(symbol), true) => return Err(untestable(format!("`{symbol}` is not known before the code"))),
                (None, true) if case.is_empty() => {
                    return Err(untestable("a row would be too short, or a range would overflow, in every call"));
                }
                (None, true) => self.require_that(!Condition::all(case))?,
                (_, false) => self.require_that(!Condition::all(essence))?,
            }
        }
        Ok(())
    }

    fn fit(&mut self, value: &Poly, domain: &Condition, low: i128, high: i128) -> Result<()> {
        let extent = self.extent(value, domain).map_err(|why| untestable(format!("the range of `{value}` {why}")))?;
        let Some(extent) = extent else { return Ok(()) };
        for (margin, op, end, limit) in [
            (extent.low.clone() - low.into(), BinOp::Ge, &extent.low, low),
            (Poly::from(high) - extent.high.clone(), BinOp::Le, &extent.high, high),
        ] {
            match margin.as_constant() {
                Some(..0) => return Err(untestable(format!("`{value}` wraps around in every call"))),
                _ if extent::is_natural(&margin, &extent.context) => {}
                _ if op == BinOp::Le && limit >= i64::MAX.into() && end.degree() == 2 && self.fits_long(end)? => {}
                _ => {
                    let test = self.comparison(end, op, limit)?;
                    self.require(test);
                }
            }
        }
        Ok(())
    }

    /// [`Self::most`] for the value of `length`. Stores of vectors may hide from the analysis that a field in it is fixed.
    pub fn most_of(&mut self, length: &Term, value: &Poly, domain: &Condition) -> std::result::Result<Term, String> {
        let most = self.most(value, domain);
        match most.as_ref().is_ok_and(is_close) {
            false if let Ok(own) = self.evaluated(length) => {
                Ok(Term::binary(BinOp::Max, optitrust_kernel::motion::signed(&own), Term::int(1)))
            }
            _ => most,
        }
    }

    /// C for a `long` that is at least 1, and at least `value` throughout `domain`; it is constant if it can be.
    fn most(&mut self, value: &Poly, domain: &Condition) -> std::result::Result<Term, String> {
        let whole = self.hull_of_length(value, domain);
        if whole.as_ref().is_ok_and(is_close) {
            return whole;
        }
        // One hull over the cases of a minimum or maximum loses the bounds that they do not share.
        let extreme = value.terms().find_map(|(factors, coefficient)| match factors {
            [symbol] if let Meaning::Op(op @ (BinOp::Min | BinOp::Max), a, b) = symbol.meaning() => {
                let with = |side: &Poly| value.clone() + (side.clone() - symbol.clone().into()) * &coefficient.into();
                Some(((*op == BinOp::Max) == (coefficient > 0), [with(a), with(b)]))
            }
            _ => None,
        });
        let Some((is_larger, sides)) = extreme else { return whole };
        let mut bounds =
            sides.iter().map(|side| self.most(side, &defined(domain.clone(), side.symbols())).ok().filter(is_close));
        let bound = match is_larger {
            true => bounds.collect::<Option<Vec<_>>>().and_then(|both| Term::fold(BinOp::Max, both)),
            false => bounds.find_map(|bound| bound),
        };
        bound.map_or(whole, Ok)
    }

    fn hull_of_length(&mut self, value: &Poly, domain: &Condition) -> std::result::Result<Term, String> {
        let Some(extent) = self.extent(value, domain)? else { return Ok(Term::int(1)) };
        let most = self.long(&extent.high).map_err(|_| "may overflow".to_owned())?;
        Ok(match most.constant_value() {
            Some(constant) => Term::int(constant.max(1)),
            // The two divisions differ only below 0.
            None if let Kind::Binary(BinOp::FloorDiv, dividend, divisor) = most.kind() => {
                Term::binary(BinOp::Max, Term::binary(BinOp::Div, dividend.clone(), divisor.clone()), Term::int(1))
            }
            None => Term::binary(BinOp::Max, most, Term::int(1)),
        })
    }
}

fn is_close(most: &Term) -> bool {
    most.constant_value().is_none_or(|most| most < SUSPECT_LENGTH)
}

fn symbols_of(assumption: &Assumption) -> BTreeSet<Symbol> {
    let of_footprint = |footprint: &Footprint| {
        &(&footprint.domain.symbols() | &footprint.offset.symbols())
            | &Location::whole(Guard::holder(&footprint.base).clone()).symbols()
    };
    match assumption {
        Assumption::Never(violation) => violation.symbols(),
        Assumption::Fits { value, domain, .. } => &value.symbols() | &domain.symbols(),
        Assumption::Disjoint(a, b) => &of_footprint(a) | &of_footprint(b),
        Assumption::DistinctRows(cells) => cells.iter().flat_map(of_footprint).collect(),
        Assumption::Size(size, limit) => limit.of(size).symbols(),
        Assumption::Test(_) | Assumption::Pays(_) => BTreeSet::new(),
    }
}

/// The parameters that the source advances and the new function does not, and that no assumption named until then.
pub fn settled(program: &Program, function: &Term) -> BTreeSet<Var> {
    let changing = |root: &Term| {
        let own =
            root.statements().iter().find(|item| item.id() == function.id()).map(Variables::of).unwrap_or_default();
        &own.writes.vars | own.addressed()
    };
    let now = Variables::of(function);
    let mut settled = changing(program.source());
    settled.retain(|var| function.declared().contains(var) && now.is_register(var) && !now.writes.vars.contains(var));
    let versions = program.changes().map(|change| (&change.before, change.assumed_before));
    let (mut end, mut after) = (program.assumptions().len(), program.root());
    for (before, start) in versions.chain([(program.source(), 0)]) {
        let made = &program.assumptions()[start.min(end)..end];
        if !settled.is_empty() && !made.is_empty() {
            let changing = &changing(before) | &changing(after);
            settled.retain(|var| !changing.contains(var) || !made.iter().any(|own| names(&own.assumption, var)));
        }
        (end, after) = (start.min(end), before);
    }
    settled
}

fn names(assumption: &Assumption, var: &Var) -> bool {
    let in_symbol = |symbol: &Symbol| {
        matches!(symbol.meaning(), Meaning::Var(own) | Meaning::Index(own) if own == var)
            || symbol.term(symbol.ty()).is_some_and(|term| term.mentions(var))
    };
    let symbols = symbols_of(assumption);
    matches!(assumption, Assumption::Test(test) | Assumption::Pays(test) if test.0.mentions(var))
        || symbols.iter().chain(&Symbol::sources(symbols.clone())).any(in_symbol)
}

/// Compilers warn of a comparison that the types decide.
fn always_holds(test: &Term) -> bool {
    let Kind::Binary(op @ (BinOp::Le | BinOp::Ge), value, limit) = test.kind() else {
        return test.constant_value().is_some_and(|value| value != 0);
    };
    let mut operand = value;
    while let Kind::Cast(inner) = operand.kind()
        && operand.ty().size() == Some(8)
    {
        operand = inner;
    }
    let is_signed = [value, limit].iter().all(|side| side.ty().as_int().is_some_and(|int| int.signed));
    let range = operand.ty().as_int().filter(|int| is_signed && int.bits < 64).zip(limit.constant_value());
    range.is_some_and(|(int, limit)| if *op == BinOp::Le { int.max() <= limit } else { int.min() >= limit })
}

fn untestable(reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::refused(format!("the steps need a run-time guard, which cannot be made: {reason}"))
}
