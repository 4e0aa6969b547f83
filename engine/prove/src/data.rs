//! Concrete data, for the runs that confirm a difference.

use crate::{
    scalar::{Scalar, mix},
    value::{base_of, object_at},
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Small positive numbers, which suit subscripts, divisors and `sqrt`.
    Plain,
    Signed,
    /// Few values, so that many are equal.
    Ties,
    /// The programs' own constants, and their neighbours.
    Constants,
    /// Any integer that has 16 bits, and reals of many magnitudes.
    Large,
    /// Every integer is the greatest of its type, which fills a sum soonest.
    Greatest,
    /// Here and there the least or greatest integer, an infinity or a NaN.
    Extreme,
    /// Both zeros, and integers of any size.
    Zeros,
    /// Matrices with a heavy diagonal, whose factors have no NaN to hide a difference.
    Diagonal,
}

pub const STYLES: [Style; 9] = [
    Style::Plain,
    Style::Large,
    Style::Greatest,
    Style::Signed,
    Style::Ties,
    Style::Constants,
    Style::Extreme,
    Style::Zeros,
    Style::Diagonal,
];

#[derive(Clone, Default)]
pub struct Constants {
    pub integers: Vec<i64>,
    pub reals: Vec<f64>,
}

#[derive(Clone)]
pub struct Data {
    pub style: Style,
    pub seed: u64,
    /// The cells that a solver chose, by address.
    pub chosen: FxHashMap<u64, u64>,
    /// Each operation on reals is off by a unit in its last place, to see how much the results depend on rounding.
    pub is_nudged: bool,
    /// The reals are ordinary and distinct, whatever the style.
    pub is_tame: bool,
    /// The length of a row, for a diagonal.
    pub row: u64,
}

impl Data {
    pub fn new(style: Style, seed: u64) -> Self {
        Self { style, seed, chosen: FxHashMap::default(), is_nudged: false, is_tame: false, row: 0 }
    }

    /// Other values of the same style.
    pub fn reseeded(&self) -> Self {
        // The seed's remainders choose among the variants of a style.
        Self { seed: self.seed + 1008, ..self.clone() }
    }

    pub fn cell(&self, constants: &Constants, ty: Scalar, address: u64, round: u32) -> u64 {
        let random = mix(mix(self.seed, round.into()), address);
        let is_diagonal =
            || (address.wrapping_sub(base_of(object_at(address))) / ty.size()).is_multiple_of(self.row + 1);
        match self.chosen.get(&address) {
            Some(bits) => *bits,
            None if ty.is_real() && self.style == Style::Diagonal && is_diagonal() => {
                ty.rounded(self.row as f64 + 2.0 + self.real(constants, ty, random))
            }
            None if ty.is_real() => ty.rounded(self.real(constants, ty, random)),
            None if ty == Scalar::Bool => random & 1,
            None => ty.wrap(self.integer(constants, ty, random) as u64),
        }
    }

    fn integer(&self, constants: &Constants, ty: Scalar, random: u64) -> i64 {
        let (pick, (least, greatest)) = ((random >> 8) as usize, ty.range());
        match self.style {
            Style::Plain => 1 + pick as i64 % 9,
            Style::Ties => pick as i64 % 3,
            Style::Constants if !constants.integers.is_empty() => {
                let constant = constants.integers[pick % constants.integers.len()];
                [constant, constant.wrapping_add(1), constant.wrapping_sub(1), constant.wrapping_neg()]
                    [random as usize % 4]
            }
            Style::Large => i64::from(pick as i16),
            Style::Greatest => greatest as i64,
            Style::Extreme if random.is_multiple_of(1 + self.seed % 4) => [least, greatest, 0, -1][pick % 4] as i64,
            Style::Extreme => pick as i64 % 3 - 1,
            Style::Zeros => random as i64 >> (self.seed % 3 * 16),
            _ if ty.is_signed() => pick as i64 % 201 - 100,
            _ => pick as i64 % 200,
        }
    }

    fn real(&self, constants: &Constants, ty: Scalar, random: u64) -> f64 {
        let (pick, unit) = ((random >> 8) as usize, (random >> 11) as f64 / (1u64 << 53) as f64);
        let (largest, tiny) = if ty == Scalar::F32 { (f32::MAX.into(), 1e-40) } else { (f64::MAX, 1e-310) };
        match self.style {
            Style::Plain => 0.25 + 0.75 * unit,
            Style::Large if self.is_tame => 20.0 * unit - 10.0,
            _ if self.is_tame => 2.0 * unit - 1.0,
            Style::Ties => (pick % 3) as f64,
            Style::Constants if !constants.reals.is_empty() => {
                constants.reals[pick % constants.reals.len()] * [1.0, 1.0, -1.0, 0.5 + unit][random as usize % 4]
            }
            Style::Large => (unit - 0.5) * 10f64.powi((random % 8) as i32),
            Style::Extreme if random.is_multiple_of(2 + self.seed % 8) => {
                [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, largest, -largest, tiny, -0.0, 0.0][pick % 8]
            }
            Style::Zeros => [-0.0, 0.0, -1.0, 1.0][pick % (1 + self.seed as usize % 4)],
            _ => 2.0 * unit - 1.0,
        }
    }
}
