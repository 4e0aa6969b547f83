//! What proofs leave to a run-time test.

use crate::{Access, Affine, Base, Condition, Level, Meaning, Poly, Symbol, defined};
use optitrust_ast::{Term, Type, Var};
use std::{cell::RefCell, rc::Rc, sync::Arc};

/// The cells that one access may touch.
#[derive(Clone, Debug, PartialEq)]
pub struct Footprint {
    pub base: Base,
    /// The distance from [`Base::address`], in cells that are not arrays themselves. The whole cell counts.
    /// For the rows of a table, see [`crate::row_and_column`].
    pub offset: Poly,
    /// The iterations. It defines its symbols and those of the offset.
    pub domain: Condition,
    /// The source follows the base's address at every point of the domain, so that a guard may compute it then.
    pub is_certain: bool,
}

/// A fact about one run of a region, in the symbols of that region's analysis.
///
/// A guard before the region proves it for all values of the symbols that it cannot compute, such as loop indices.
/// [`Meaning::Unknown`] symbols of different assumptions are unrelated.
#[derive(Clone, Debug, PartialEq)]
pub enum Assumption {
    /// No values satisfy this: a row too short, an overflow or an empty range.
    Never(Condition),
    /// The value lies between `low` and `high` at every point of the domain: an unsigned index does not wrap.
    Fits { value: Poly, domain: Condition, low: i128, high: i128 },
    /// The two have no byte in common.
    Disjoint(Footprint, Footprint),
    /// Different rows of one table have none of these cells in common.
    DistinctRows(Vec<Footprint>),
    /// A parameter or global that the function never changes has this limit. Later analyses of the function know this.
    Size(Var, Limit),
    /// This C expression, which has no effect and cannot trap, is true.
    Test(CTest),
    /// This C expression says that the new code is worth running. Nothing relies on it.
    Pays(CTest),
}

/// Past this, a 64-bit size sends the call to the original code.
pub const LARGEST_SIZE: i128 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// Within [`LARGEST_SIZE`] of zero.
    Small,
    /// Not negative, so that a conversion to an unsigned type keeps it.
    Natural,
}

impl Limit {
    pub fn of(self, size: &Var) -> Condition {
        let value = Affine::symbol(Symbol::size(size));
        let is_signed = size.ty().as_int().is_some_and(|int| int.signed);
        match self {
            Self::Small if is_signed => value.between(-LARGEST_SIZE, LARGEST_SIZE),
            Self::Small => value.at_most(LARGEST_SIZE),
            Self::Natural => value.at_least(0),
        }
    }
}

#[derive(Clone, Debug)]
pub struct CTest(pub Term);

impl PartialEq for CTest {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_as(&other.0)
    }
}

/// What a proof rests on. A step gets one from its edit, which records all of it, so none can be forgotten.
#[derive(Debug)]
pub struct Proof(Rc<RefCell<Needs>>);

#[derive(Debug, Default)]
struct Needs {
    assumptions: Vec<Assumption>,
    reordered: Vec<Access>,
}

impl Proof {
    /// A proof that nothing records, for a question whose answer only guides a choice.
    pub fn detached() -> Self {
        Self(Rc::default())
    }

    /// Another handle on this proof, which sees all that is added to it.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn assumptions(&self) -> Vec<Assumption> {
        self.0.borrow().assumptions.clone()
    }

    /// The accumulations whose order may change. One of signed integers could then overflow on the way.
    pub fn reordered(&self) -> Vec<Access> {
        self.0.borrow().reordered.clone()
    }

    pub fn assume(&mut self, assumptions: impl IntoIterator<Item = Assumption>) {
        let known = &mut self.0.borrow_mut().assumptions;
        for assumption in assumptions {
            if !known.contains(&assumption) {
                known.push(assumption);
            }
        }
    }

    pub(crate) fn reorder(&mut self, access: &Access) {
        let known = &mut self.0.borrow_mut().reordered;
        if !known.iter().any(|other| other.term.is(&access.term)) {
            known.push(access.clone());
        }
    }

    /// Runs a part of the proof by itself, and keeps what that rests on only if it succeeds.
    pub fn attempt<T, E>(&mut self, part: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let mut own = Self::detached();
        let value = part(&mut own)?;
        self.assume(own.assumptions());
        own.reordered().iter().for_each(|access| self.reorder(access));
        Ok(value)
    }

    /// [`Self::attempt`] for a part that only says whether it holds.
    pub fn holds(&mut self, part: impl FnOnce(&mut Self) -> bool) -> bool {
        self.attempt(|own| part(own).then_some(()).ok_or(())).is_ok()
    }

    /// Proves that `violation` has no solution, or else assumes so if the guard would still let the loops do real work.
    /// `busy` says what that is: see [`Level::busy`].
    #[must_use]
    pub fn rule_out(&mut self, violation: Condition, busy: impl FnOnce() -> Condition) -> bool {
        let violation = defined(violation, []);
        if violation.is_impossible() {
            return true;
        }
        let is_useful = (!violation.clone().hiding(|symbol| !symbol.is_parameter()) & busy()).is_possible();
        if is_useful {
            self.assume([Assumption::Never(violation)]);
        }
        is_useful
    }

    /// Proves or assumes that `value` lies in `low..=high` throughout `domain`.
    #[must_use]
    pub fn fit(&mut self, value: &Poly, low: i128, high: i128, domain: &Condition, loops: &[Arc<Level>]) -> bool {
        let varies = |symbol: &Symbol| !symbol.is_parameter();
        if value.degree() <= 1 {
            return self.rule_out(!value.affine().between(low, high) & domain, || Level::busy(domain, loops));
        }
        let domain = defined(domain.clone(), value.symbols());
        let is_testable = is_bounded(value, &domain) && value.strides(&varies).is_some();
        if is_testable {
            self.assume([Assumption::Fits { value: value.clone(), domain, low, high }]);
        }
        is_testable
    }
}

impl Level {
    /// The points of `domain` at which each loop that can has already run a few times.
    pub fn busy(domain: &Condition, loops: &[Arc<Self>]) -> Condition {
        let ranges = loops.iter().filter_map(|level| level.range.as_ref().ok());
        ranges.fold(defined(domain.clone(), []), |busy, range| {
            let index = Affine::symbol(range.index.clone());
            let earlier =
                |steps: i128| range.iterations().substitute(&range.index, &(index.clone() - steps * range.step));
            [3, 1].into_iter().map(|steps| earlier(steps) & &busy).find(Condition::is_possible).unwrap_or(busy)
        })
    }
}

/// Whether the domain confines each varying symbol of `value` more closely than a 32-bit type does.
fn is_bounded(value: &Poly, domain: &Condition) -> bool {
    let is_data = |symbol: &Symbol| {
        !symbol.is_parameter()
            && matches!(
                symbol.meaning(),
                Meaning::Unknown(_) | Meaning::Load(_) | Meaning::Var(_) | Meaning::Wrapped(..)
            )
    };
    let symbols = domain.symbols();
    if !symbols.iter().any(is_data) && !value.symbols().iter().any(|symbol| matches!(symbol.meaning(), Meaning::Op(..)))
    {
        return value.symbols().iter().all(|symbol| symbols.contains(symbol) || symbol.is_parameter());
    }
    let parameters = symbols.iter().filter(|symbol| symbol.is_parameter());
    let small = Condition::all(parameters.map(|symbol| Affine::symbol(symbol.clone()).between(-4096, 4096))) & domain;
    value
        .symbols()
        .into_iter()
        .filter(|symbol| !symbol.is_parameter())
        .all(|symbol| (!Affine::symbol(symbol).between(-(1 << 28), 1 << 28) & &small).is_impossible())
}

impl Access {
    /// What a guard needs in order to keep this access apart from another, if it can know where the access lies.
    pub fn footprint(&self) -> Option<Footprint> {
        let Access { location, domain, is_certain, .. } = self;
        let base = location.base.clone();
        if ends_in_flexible_array(location) {
            return None;
        }
        let whole = |ty: &Type| {
            let cells = ty
                .dimensions()
                .into_iter()
                .try_fold(1, |cells: i128, length| cells.checked_mul(length?.constant_value()?))?;
            let cell = Symbol::new(Meaning::Named("cell", 0), 1, &Type::void(), None, vec![]);
            Some((Poly::from(cell.clone()), Affine::symbol(cell).between(0, cells - 1) & domain))
        };
        let is_known =
            |offset: &Poly| offset.strides(&|symbol| !symbol.is_parameter()).is_some() && is_bounded(offset, domain);
        let known = location.offset().filter(|offset| match base.table() {
            Some(_) => crate::row_and_column(offset).iter().all(is_known),
            None => is_known(offset),
        });
        let (offset, domain) = match (&base, known) {
            (Base::Pointer { value, .. }, Some(offset)) if value.is_parameter() || value.is_of_rows() => {
                (offset.clone(), domain.clone())
            }
            (Base::Object { depth: 0, .. }, Some(offset)) => (offset.clone(), domain.clone()),
            (Base::Object { var, depth: 0 }, None) => whole(var.ty())?,
            _ => return None,
        };
        Some(Footprint { base, offset, domain, is_certain: *is_certain })
    }
}

/// Whether the location is in an array that ends a record and may run past the record's size.
fn ends_in_flexible_array(location: &crate::Location) -> bool {
    fn is_open(ty: &Type) -> bool {
        let last_field =
            || ty.as_record().and_then(|record| record.fields().last()).is_some_and(|last| is_open(&last.ty));
        let is_short =
            |length: &Option<&Term>| length.is_none_or(|length| length.constant_value().is_some_and(|n| n <= 1));
        ty.dimensions().first().map_or_else(last_field, is_short)
    }
    let pointer = match &location.base {
        Base::Pointer { value, .. } if value.is_of_rows() => Some(value.ty().clone()),
        base => base.address().map(|address| address.ty().clone()),
    };
    let record = pointer.and_then(|pointer| pointer.element()?.cell().as_record().cloned());
    let last = record.as_ref().and_then(|record| record.fields().last()).filter(|last| is_open(&last.ty));
    last.is_some_and(|last| {
        location.path.iter().any(|part| matches!(part, crate::Selector::Field { name, .. } if *name == last.name))
    })
}
