//! What one run of a test program is to do, in the words that `runtime.c` reads.

use crate::{compare::Direction, kernel::Kernel};
use optitrust_ast::{Kind, Term};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Random,
    Keep,
    Integer(i64),
    Real(f64),
    Null,
    /// A pointer to this many random cells.
    Length(i64),
    /// A pointer to a cell of another object's buffer.
    Alias {
        object: usize,
        cell: i64,
    },
}

impl Value {
    pub fn integer(self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(integer) } else { None }
    }
}

/// The ranges that random data is drawn from.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranges {
    pub integers: std::ops::Range<i64>,
    pub reals: std::ops::Range<f64>,
    pub extremes: Extremes,
}

/// The values that stand here and there in place of those of the ranges. The runtime numbers these in the same order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extremes {
    None,
    /// The least and greatest of each type.
    Integers,
    /// Both zeros.
    Zeros,
    /// Infinities, NaN, and the least and greatest magnitudes.
    Reals,
}

/// One step on the way to a field or a cell. Types and members go by their numbers in the layout.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Object(usize),
    Member(usize),
    Skip {
        ty: usize,
        count: i64,
    },
    /// Goes to where the pointer points.
    Follow,
    Store(usize),
}

/// A field or a cell with a value of its own.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub steps: Vec<Step>,
    pub value: Value,
}

/// The data for one call.
#[derive(Clone, Debug)]
pub struct Call {
    pub seed: i64,
    pub ranges: Ranges,
    /// One for each of the kernel's objects.
    pub values: Vec<Value>,
    pub settings: Vec<Setting>,
    /// How far each object's buffer starts past a page boundary.
    pub shifts: Vec<i64>,
}

#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// Grow the buffers as they are touched, to at most `memory` bytes, and by `margin` bytes afterwards.
    Probe {
        memory: i64,
        margin: i64,
    },
    /// Call once, with the buffers that a probe grew.
    Repeat {
        growths: &'a [i64],
        direction: Direction,
    },
    Time {
        growths: &'a [i64],
        burst: Duration,
    },
}

impl Call {
    pub fn encode(&self, mode: Mode, limit: Duration) -> Vec<u8> {
        let (number, memory, margin, burst, growths) = match mode {
            Mode::Probe { memory, margin } => (0, memory, margin, Duration::ZERO, &[][..]),
            Mode::Repeat { growths, .. } => (1, i64::MAX, 0, Duration::ZERO, growths),
            Mode::Time { growths, burst } => (2, i64::MAX, 0, burst, growths),
        };
        let Ranges { integers, reals, extremes } = &self.ranges;
        let bits = |real: f64| real.to_bits().cast_signed();
        let mut words = vec![number, self.seed, integers.start, integers.end - integers.start];
        words.extend([bits(reals.start), bits(reals.end - reals.start), memory, margin]);
        words.extend([limit.as_secs() as i64 + 1, burst.as_nanos() as i64, growths.len() as i64 / 3]);
        let direction = if let Mode::Repeat { direction, .. } = mode { direction } else { Direction::Nearest };
        words.extend([*extremes as i64, direction as i64]);
        for (value, &shift) in self.values.iter().zip(&self.shifts) {
            words.extend(match *value {
                Value::Random => [0, 0, 0, shift, -1],
                Value::Length(cells) => [0, 0, 0, shift, cells],
                Value::Keep => [1, 0, 0, 0, -1],
                Value::Integer(integer) => [2, integer, 0, 0, -1],
                Value::Null => [2, 0, 0, 0, -1],
                Value::Real(real) => [3, 0, bits(real), 0, -1],
                Value::Alias { object, cell } => [4, object as i64, 0, cell, -1],
            });
        }
        words.extend(growths);
        for Setting { steps, value, .. } in &self.settings {
            words.extend(steps.iter().flat_map(|step| match (*step, *value) {
                (Step::Object(object), _) => [0, object as i64, 0, 0],
                (Step::Member(member), _) => [1, member as i64, 0, 0],
                (Step::Skip { ty, count }, _) => [2, ty as i64, count, 0],
                (Step::Follow, _) => [3, 0, 0, 0],
                (Step::Store(ty), Value::Real(real)) => [4, ty as i64, 0, bits(real)],
                (Step::Store(ty), value) => [4, ty as i64, value.integer().unwrap_or(0), 0],
            }));
        }
        words.iter().flat_map(|word| word.to_ne_bytes()).collect()
    }

    /// The value of an integer expression over the arguments.
    pub fn evaluate(&self, kernel: &Kernel, term: &Term) -> Option<i128> {
        let known = kernel.objects.iter().zip(&self.values).filter_map(|(object, value)| match value {
            Value::Integer(integer) => {
                Some((object.var.clone(), Term::new(Kind::Int((*integer).into()), object.var.ty().unqualified())))
            }
            _ => None,
        });
        term.replace_vars(&Default::default(), &known.collect()).constant_value()
    }

    pub fn meets_contract(&self, kernel: &Kernel) -> bool {
        kernel.requirements.iter().all(|fact| self.evaluate(kernel, fact) != Some(0))
    }

    /// As `n=5 m=7`.
    pub fn describe(&self, kernel: &Kernel) -> String {
        let own = kernel.objects.iter().map(|object| object.var.name()).zip(&self.values);
        let all = own.chain(self.settings.iter().map(|setting| (setting.name.as_str(), &setting.value)));
        let arguments = Vec::from_iter(all.filter_map(|(name, value)| {
            let value = match *value {
                Value::Random | Value::Keep => return None,
                Value::Null => "NULL".into(),
                Value::Integer(integer) | Value::Length(integer) => integer.to_string(),
                Value::Real(real) => real.to_string(),
                Value::Alias { object, cell } => format!("{}+{cell}", kernel.objects[object].var),
            };
            Some(format!("{name}={value}"))
        }));
        let text = if arguments.is_empty() { "random data".into() } else { arguments.join(" ") };
        match self.ranges.extremes {
            Extremes::None => text,
            Extremes::Integers => text + " and extreme integers",
            Extremes::Zeros => text + " and signed zeros",
            Extremes::Reals => text + " and infinities and NaN",
        }
    }
}
