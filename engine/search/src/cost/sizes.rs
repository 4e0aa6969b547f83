//! The sizes that a function's loops depend on, and the values to assume for those that nobody has given.

use super::profile::UNKNOWN_SIZE;
use crate::prepare::Prepared;
use optitrust_analysis::{Affine, Meaning, Poly, Symbol};
use optitrust_ast::{BinOp, Term, Type};
use optitrust_isl::Atom;
use std::collections::BTreeMap;

/// Values for the function's integer parameters, fields and cells, by name.
pub type Sizes = BTreeMap<String, f64>;

/// Unknown sizes get the first of these at which the middle of each array, and each count, is within the limits.
/// Few tiles divide them.
const GUESSES: [f64; 5] = [1e6, UNKNOWN_SIZE, 166.0, 58.0, 22.0];
const MOST_OFFSET: f64 = 4e6;
const MOST_INSTANCES: f64 = 4e9;
/// For a size that only repeats the work, and for one that shortens a loop as it lengthens another.
const REPEATS: f64 = 32.0;
const WINDOW: f64 = 8.0;

#[derive(Clone, Default)]
pub struct Size {
    pub term: Option<Term>,
    pub lengthens: bool,
    pub shortens: bool,
    /// A loop that it bounds moves through memory.
    moves: bool,
    /// That loop reads a window which an outer one slides along.
    slides: bool,
    /// The sizes that are taken off it in a bound, as `lo` in `hi - lo`.
    pub starts: Vec<String>,
}

pub(super) fn name_of(symbol: &Symbol) -> String {
    match symbol.meaning() {
        Meaning::Var(var) => var.source_name().to_string(),
        _ => symbol.term(&Type::long()).map_or_else(|| symbol.to_string(), |term| optitrust_c::show(&term)),
    }
}

impl Prepared {
    /// What the counts of the loops depend on, by name.
    pub fn sizes(&self) -> BTreeMap<String, Size> {
        let (profile, mut sizes) = (self.profile_at(&Sizes::new()), BTreeMap::<String, Size>::new());
        for (number, statement) in self.model.statements.iter().enumerate() {
            for depth in 0..statement.loops.len() {
                let Some(Ok(range)) = self.dependences.level(number, depth).map(|level| &level.range) else { continue };
                let moves = |own: &super::Reference| own.own_loops == 0 && own.strides[depth] > 0.0;
                let slides = |own: &super::Reference| {
                    moves(own) && !own.mode.writes() && own.strides[..depth].contains(&own.strides[depth])
                };
                let is_sum = profile.references[number].iter().all(|own| !own.mode.writes() || !moves(own));
                for end in range.bounds.iter().filter(|bound| bound.coefficient(&range.index) * range.step < 0) {
                    let mut found = vec![];
                    signs_in_affine(&end.substitute(&range.index, &range.start), true, &mut found);
                    let starts = Vec::from_iter(found.iter().filter(|own| !own.1).map(|own| name_of(&own.0)));
                    for (symbol, lengthens) in found {
                        let size = sizes.entry(name_of(&symbol)).or_default();
                        size.term = symbol.term(&Type::long());
                        (size.lengthens, size.shortens) = (size.lengthens || lengthens, size.shortens || !lengthens);
                        size.moves |= profile.references[number].iter().any(moves);
                        size.slides |= is_sum && profile.references[number].iter().any(slides);
                        if lengthens && size.starts.is_empty() {
                            size.starts.clone_from(&starts);
                        }
                    }
                }
            }
        }
        sizes
    }

    /// The given sizes, and for the others the largest at which the function's data and time are plausible.
    pub fn plausible_sizes(&self, given: &Sizes) -> Sizes {
        let sizes = self.sizes();
        let guess = |large: f64| {
            let value = |size: &Size| match (size.lengthens, size.shortens) {
                (false, _) => 0.0,
                (true, true) => WINDOW,
                (true, false) if size.slides && sizes.len() > 1 => WINDOW,
                (true, false) if size.moves => large,
                (true, false) => REPEATS,
            };
            Sizes::from_iter(sizes.iter().map(|(name, size)| (name.clone(), value(size))).chain(given.clone()))
        };
        let is_plausible = |sizes: &Sizes| {
            let profile = self.profile_at(sizes);
            (0..self.model.statements.len()).all(|statement| {
                profile.instances(&self.model, statement) <= MOST_INSTANCES
                    && profile.references[statement].iter().all(|reference| reference.offset <= MOST_OFFSET)
            })
        };
        GUESSES.into_iter().map(guess).find(is_plausible).unwrap_or_else(|| guess(UNKNOWN_SIZE))
    }
}

/// Adds each size in the value, and whether the value grows with it.
fn signs_in_affine(value: &Affine, grows: bool, found: &mut Vec<(Symbol, bool)>) {
    for (atom, coefficient) in value.terms() {
        match atom {
            Atom::Symbol(symbol) => signs_in_symbol(symbol, grows == (coefficient > 0), found),
            Atom::Floor(dividend, _) => signs_in_affine(dividend, grows == (coefficient > 0), found),
        }
    }
}

fn signs_in_symbol(symbol: &Symbol, grows: bool, found: &mut Vec<(Symbol, bool)>) {
    let mut within = |value: &Poly, grows: bool| signs_in_affine(&value.affine(), grows, found);
    match symbol.meaning() {
        Meaning::Wrapped(value, ..) | Meaning::Select(_, value, _) => within(value, grows),
        Meaning::Op(op, left, right) => {
            within(left, grows);
            within(right, grows);
            if !matches!(op, BinOp::Min | BinOp::Max) {
                within(right, !grows);
            }
        }
        Meaning::Product(factors) => factors.iter().for_each(|factor| signs_in_symbol(factor, grows, found)),
        Meaning::Var(_) | Meaning::Load(_) | Meaning::Unknown(_) if symbol.depth() == 0 => {
            found.push((symbol.clone(), grows));
        }
        _ => {}
    }
}
