//! Choosing arguments: those that the user fixed, and sizes that are likely to show a fault.

use crate::{
    cells,
    kernel::{Kernel, Object, Origin},
    layout::Shape,
    plan::{Call, Extremes, Ranges, Setting, Value},
};
use optitrust_ast::{Diagnostic, Result, Type};
use std::ops::RangeInclusive;

/// How many times sizes are drawn before a `__requires` is given up on.
const DRAWS: usize = 2000;

/// A range for each free size.
#[derive(Clone)]
pub struct Scale {
    pub all: RangeInclusive<i64>,
    /// Another range for the free size at this position.
    pub but: Option<(usize, RangeInclusive<i64>)>,
}

impl From<RangeInclusive<i64>> for Scale {
    fn from(all: RangeInclusive<i64>) -> Self {
        Self { all, but: None }
    }
}

pub struct Arguments<'a> {
    kernel: &'a Kernel,
    fixed: Vec<Option<Value>>,
    settings: Vec<Setting>,
}

impl<'a> Arguments<'a> {
    pub fn new(kernel: &'a Kernel, assignments: &[(String, String)]) -> Result<Self> {
        let (mut fixed, mut settings) = (vec![None; kernel.objects.len()], vec![]);
        for (place, text) in assignments {
            let (name, path) = place.split_at(place.find(['.', '-', '[', ' ']).unwrap_or(place.len()));
            let Some(number) = kernel.objects.iter().position(|object| object.var.name() == name) else {
                let settable = kernel.objects.iter().filter(|object| object.origin != Origin::Result);
                let names: Vec<_> = settable.map(|object| format!("`{}`", object.var)).collect();
                let help = if names.is_empty() { "it has none".into() } else { format!("it has {}", names.join(", ")) };
                return Err(Diagnostic::unusable(format!("`{}` has no argument `{name}`", kernel.name)).help(help));
            };
            let unusable = |why: String| Diagnostic::unusable(format!("--arg {place}={text}: {why}"));
            if path.is_empty() {
                fixed[number] = Some(parse(kernel, &kernel.objects[number], text).map_err(unusable)?);
            } else {
                let (steps, ty) = cells::resolve(kernel, number, path).map_err(unusable)?;
                settings.push(Setting { name: place.clone(), steps, value: scalar(&ty, text).map_err(unusable)? });
            }
        }
        Ok(Self { kernel, fixed, settings })
    }

    /// The integers, other than strides, and the ends of ranges that are ours to choose.
    pub fn free_sizes(&self) -> Vec<usize> {
        (0..self.fixed.len()).filter(|&n| self.is_free(n) && !self.kernel.objects[n].is_stride).collect()
    }

    fn is_free(&self, number: usize) -> bool {
        let object = &self.kernel.objects[number];
        let is_count = object.end_of.is_some() || object.var.ty().as_int().is_some_and(|int| int.bits > 1);
        self.fixed[number].is_none() && is_count && matches!(object.origin, Origin::Argument | Origin::Global)
    }

    pub fn fixes_any(&self) -> bool {
        self.fixed.iter().any(Option::is_some) || !self.settings.is_empty()
    }

    /// A call at this scale that meets the contract, with data in each kind of range, the one for `seed` first.
    pub fn calls(&self, scale: &Scale, seed: usize) -> Vec<Call> {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let nothing_to_choose = !(0..self.fixed.len()).any(|n| self.is_free(n));
        let is_allowed = |call: &Call| nothing_to_choose || call.meets_contract(self.kernel);
        let Some(call) = (0..DRAWS).map(|_| self.draw(scale, seed, &mut random)).find(is_allowed) else {
            return vec![];
        };
        // Integers may be subscripts or divisors, and reals may be the operands of `sqrt` and `log`.
        let subscripts = call.ranges.clone();
        let signed = Ranges { integers: -1000..1001, reals: -1.0..1.0, extremes: Extremes::None };
        let divisors = Ranges { integers: 1..3, ..subscripts.clone() };
        let bits = Ranges { integers: 0..2, ..signed.clone() };
        let kinds = if seed.is_multiple_of(2) {
            [subscripts, signed, divisors, bits]
        } else {
            [signed, subscripts, bits, divisors]
        };
        kinds.map(|ranges| Call { ranges, ..call.clone() }).into()
    }

    fn draw(&self, scale: &Scale, seed: usize, random: &mut fastrand::Rng) -> Call {
        let objects = &self.kernel.objects;
        let default = |object: &Object| match object.origin {
            Origin::Result | Origin::Preset => Value::Keep,
            Origin::Argument | Origin::Global => Value::Random,
        };
        let mut values: Vec<_> =
            objects.iter().zip(&self.fixed).map(|(o, fixed)| fixed.unwrap_or(default(o))).collect();
        let integers = |values: &[Value], strides: bool| -> Vec<i64> {
            let of_role = objects.iter().zip(values).filter(|(object, _)| object.is_stride == strides);
            of_role.filter_map(|(_, value)| value.integer()).collect()
        };
        let fitted = |number: usize, size: i64| match (objects[number].end_of, objects[number].var.ty().as_int()) {
            (Some(object), _) => Value::Alias { object, cell: size },
            (None, int) => Value::Integer(int.map_or(size, |int| int.max().min(size.into()) as i64)),
        };
        let row = integers(&values, true).into_iter().filter(|&stride| stride > 1).min().unwrap_or(i64::MAX);
        for (position, number) in self.free_sizes().into_iter().enumerate() {
            let range = scale.but.iter().find(|but| but.0 == position).map_or(&scale.all, |but| &but.1);
            values[number] = fitted(number, random.i64(range.clone()).min(row));
        }
        let mut sizes = integers(&values, false);
        sizes.extend(self.settings.iter().filter_map(|setting| setting.value.integer()));
        let width = sizes.iter().copied().max().unwrap_or(*scale.all.end()).max(1);
        let padding = if scale.all.start() == scale.all.end() { 0 } else { 3 };
        for number in (0..objects.len()).filter(|&n| self.is_free(n) && objects[n].is_stride) {
            values[number] = fitted(number, width.saturating_add(random.i64(0..=padding)));
        }
        let lengths = values.iter().filter_map(|value| if let Value::Length(n) = value { Some(*n) } else { None });
        let cells = lengths.chain(sizes).min().unwrap_or(*scale.all.start()).max(2);
        let ranges = Ranges { integers: 0..cells, reals: 0.0625..1.0, extremes: Extremes::None };
        Call { seed: seed as i64, ranges, values, settings: self.settings.clone(), shifts: vec![0; objects.len()] }
    }

    /// `call` with two buffers of one type overlapping, for each pair that may. One of the two can be written.
    pub fn overlapping(&self, call: &Call) -> Vec<Call> {
        let objects = &self.kernel.objects;
        let target = |number: usize| {
            let (object, ty) = (&objects[number], objects[number].var.ty());
            let may_overlap =
                object.origin == Origin::Argument && !ty.qualifiers.restrict && call.values[number] == Value::Random;
            let Shape::Pointer(cells) = self.kernel.shape(object) else { return None };
            may_overlap.then_some((cells.ty, !ty.element()?.cell().qualifiers.constant))
        };
        let pairs = (0..objects.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let pairs = pairs.filter(|&(a, b)| target(a).zip(target(b)).is_some_and(|(a, b)| a.0 == b.0 && (a.1 || b.1)));
        let aliased = |((object, second), cell)| {
            let mut call = call.clone();
            call.values[second] = Value::Alias { object, cell };
            call
        };
        pairs.flat_map(|pair| [1, -1].map(|cell| aliased((pair, cell)))).collect()
    }
}

fn parse(kernel: &Kernel, object: &Object, text: &str) -> std::result::Result<Value, String> {
    let ty = object.var.ty();
    let alias = text.split_once('+').and_then(|(start, cell)| {
        let mut earlier = kernel.objects.iter().take_while(|other| other.var != object.var);
        let object = earlier.position(|other| other.var.name() == start.trim() && other.var.ty().is_pointer())?;
        Some(Value::Alias { object, cell: cell.trim().parse::<i32>().ok()?.into() })
    });
    match kernel.shape(object) {
        Shape::Pointer(_) if ty.is_pointer() && text != "NULL" => alias
            .or_else(|| Some(Value::Length(text.parse::<u32>().ok()?.into())))
            .ok_or("expected a number of cells, NULL, or an earlier pointer and an offset, as in a+10".into()),
        _ => scalar(ty, text),
    }
}

fn scalar(ty: &Type, text: &str) -> std::result::Result<Value, String> {
    match ty.as_int() {
        Some(int) => (text.parse::<i128>().ok())
            .filter(|&value| int.holds(value))
            .map(|value| Value::Integer(value as i64))
            .ok_or(format!("expected an integer from {} to {}", int.min(), int.max())),
        None if ty.as_float().is_some() => text.parse().map(Value::Real).map_err(|_| "expected a number".into()),
        None if ty.is_pointer() && text == "NULL" => Ok(Value::Null),
        None => Err("only numbers and the lengths of buffers can be set; use --driver for other data".into()),
    }
}

/// The call on each kind of data that ordinary ranges leave out. Only the first three suit a tolerance.
pub fn with_extremes(call: &Call) -> [Call; 5] {
    let usual = Ranges { reals: -1.0..1.0, ..call.ranges.clone() };
    let kinds = [
        Ranges { reals: -1e6..1e6, ..usual.clone() },
        Ranges { integers: -(1 << 15)..1 << 15, ..call.ranges.clone() },
        Ranges { integers: -2..3, extremes: Extremes::Integers, ..call.ranges.clone() },
        Ranges { extremes: Extremes::Zeros, ..usual.clone() },
        Ranges { extremes: Extremes::Reals, ..usual },
    ];
    kinds.map(|ranges| Call { ranges, ..call.clone() })
}
