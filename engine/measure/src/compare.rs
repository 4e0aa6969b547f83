//! Finding the first difference between the results of two runs.

use crate::{
    kernel::Kernel,
    layout::Shape,
    plan::Call,
    snapshot::{Block, Namer, Snapshot},
    workload::Attempt,
};
use optitrust_ast::Result;
use std::ops::{ControlFlow, Range};

#[derive(Clone, Debug)]
pub struct Difference {
    /// As "`C[3]`" or "line 2 of the output".
    pub place: String,
    pub expected: String,
    pub found: String,
}

/// With no tolerance, floating-point numbers must have the same bits, or both be NaN.
pub fn snapshots(
    kernel: &Kernel,
    call: &Call,
    [expected, found]: [&Snapshot; 2],
    tolerance: Option<f64>,
) -> Option<Difference> {
    let namer = Namer { kernel, call, snapshot: expected };
    let sizes = |snapshot: &Snapshot| snapshot.objects.iter().map(Vec::len).collect::<Vec<_>>();
    if expected.sizes != found.sizes || sizes(expected) != sizes(found) {
        let show = |snapshot: &Snapshot| format!("{:?} and {:?} bytes", snapshot.sizes, sizes(snapshot));
        let place = "the size of the types and globals".into();
        return Some(Difference { place, expected: show(expected), found: show(found) });
    }
    let objects = (kernel.objects.iter().enumerate())
        .map(|(n, object)| (Block::Object(n), object.cells.ty, 0, &expected.objects[n], &found.objects[n]));
    let buffers = (expected.buffers.iter().zip(&found.buffers).enumerate())
        .map(|(n, (ours, theirs))| (Block::Buffer(n), ours.ty, ours.extent.start, &ours.bytes, &theirs.bytes));
    for (block, ty, start, ours, theirs) in objects.chain(buffers).filter(|(.., ours, theirs)| ours != theirs) {
        let extent = start..start + ours.len().min(theirs.len()) as i64;
        let size = expected.sizes[ty].max(1);
        let cells = start - start.rem_euclid(size)..extent.end;
        let walk = Walk { kernel, snapshot: expected, extent };
        let read =
            |scalar: &Scalar, bytes: &[u8], snapshot| scalar.read(&bytes[(scalar.offset - start) as usize..], snapshot);
        let mut largest = 0f64;
        if tolerance.is_some() {
            let _ = walk.scalars(ty, cells.clone(), None, &mut |scalar| {
                if let Datum::Real(value, _) = read(&scalar, ours, expected) {
                    largest = if value.is_finite() { largest.max(value.abs()) } else { largest };
                }
                ControlFlow::<()>::Continue(())
            });
        }
        let difference = walk.scalars(ty, cells, None, &mut |scalar| {
            let (a, b) = (read(&scalar, ours, expected), read(&scalar, theirs, found));
            if a.matches(&b, tolerance.map(|tolerance| tolerance * largest)) {
                return ControlFlow::Continue(());
            }
            let name = namer.scalar(block, scalar.offset, scalar.member).0;
            let place = if name.contains(' ') { name } else { format!("`{name}`") };
            ControlFlow::Break(Difference { place, expected: a.show(scalar.size), found: b.show(scalar.size) })
        });
        if let ControlFlow::Break(difference) = difference {
            return Some(difference);
        }
    }
    outputs([&expected.stdout, &found.stdout], tolerance)
}

/// Compares printed text. With a tolerance, numbers that have a decimal point need only be close.
pub fn outputs([expected, found]: [&[u8]; 2], tolerance: Option<f64>) -> Option<Difference> {
    fn lines(text: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
        text.split_inclusive(|&byte| byte == b'\n').map(Some).chain([None])
    }
    fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|byte| byte.is_ascii_whitespace() || b",;:=()[]".contains(byte)).filter(|word| !word.is_empty())
    }
    let number = |word: &[u8]| str::from_utf8(word).ok()?.parse().ok().filter(|value: &f64| value.is_finite());
    let real = |word: &[u8]| number(word).filter(|_| word.contains(&b'.'));
    let allowed =
        tolerance.map(|tolerance| tolerance * words(expected).filter_map(real).map(f64::abs).fold(0.0, f64::max));
    let is_close = |a: &[u8], b: &[u8]| match (number(a), number(b), allowed) {
        (Some(x), Some(y), Some(allowed)) if real(a).or(real(b)).is_some() => (x - y).abs() <= allowed,
        _ => a == b,
    };
    let agree = |a: &[u8], b: &[u8]| {
        allowed.is_some() && words(a).count() == words(b).count() && words(a).zip(words(b)).all(|(a, b)| is_close(a, b))
    };
    let mut pairs = lines(expected).zip(lines(found)).zip(1..);
    let ((a, b), line) = pairs.find(|((a, b), _)| a != b && !a.zip(*b).is_some_and(|(a, b)| agree(a, b)))?;
    let show = |line: Option<&[u8]>| {
        line.map_or("missing".into(), |line| format!("{:?}", String::from_utf8_lossy(&line[..line.len().min(200)])))
    };
    Some(Difference { place: format!("line {line} of the output"), expected: show(a), found: show(b) })
}

/// Which way a run rounds. The test programs number these in the same order.
#[derive(Clone, Copy)]
pub enum Direction {
    Nearest,
    Up,
    Down,
}

/// Results that drift this far, relative to the largest, may end anywhere.
const CHAOS: f64 = 0.004;

/// Whether a difference past the tolerance is no larger than rounding makes it. `differs` compares a run's results with
/// the reference's at a tolerance, and `rerun` runs the reference again.
pub fn is_rounding<R>(
    found: &R,
    tolerance: f64,
    differs: impl Fn(&R, f64) -> bool,
    rerun: impl Fn(Direction) -> Attempt<R>,
) -> Result<bool> {
    let mut errors =
        std::iter::successors(Some(tolerance.max(f64::EPSILON)), |it| Some(4.0 * it)).take_while(|it| *it < 4.0);
    let error = errors.find(|error| !differs(found, *error)).unwrap_or(4.0);
    for direction in [Direction::Up, Direction::Down] {
        if rerun(direction)?.is_ok_and(|drifted| differs(&drifted, (error / 16.0).min(CHAOS.max(tolerance)))) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Visits the scalars that lie wholly inside `extent`, and so skips padding.
struct Walk<'a> {
    kernel: &'a Kernel,
    snapshot: &'a Snapshot,
    extent: Range<i64>,
}

struct Scalar<'a> {
    shape: &'a Shape,
    offset: i64,
    size: usize,
    member: Option<usize>,
    mask: &'a [u8],
}

impl<'a> Walk<'a> {
    fn scalars<B>(
        &self,
        ty: usize,
        cells: Range<i64>,
        member: Option<usize>,
        visit: &mut impl FnMut(Scalar<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let shape = &self.kernel.layout.types[ty].shape;
        let mask = member.map_or(&[][..], |member| &self.snapshot.members[member].mask);
        let size = if mask.is_empty() { self.snapshot.sizes[ty].max(1) as usize } else { mask.len() };
        for offset in cells.step_by(size) {
            if let Shape::Record(members) = shape {
                for member in members.clone() {
                    let Range { start, end } = self.snapshot.members[member].bytes;
                    let ty = self.kernel.layout.members[member].cells.ty;
                    self.scalars(ty, offset + start..offset + end, Some(member), visit)?;
                }
            } else if *shape != Shape::Opaque && self.extent.start <= offset && offset + size as i64 <= self.extent.end
            {
                visit(Scalar { shape, offset, size, member, mask })?;
            }
        }
        ControlFlow::Continue(())
    }
}

#[derive(PartialEq)]
enum Datum {
    Integer(i128),
    /// The value, perhaps rounded, and the bits.
    Real(f64, u128),
    Null,
    /// An offset into the buffers, whose addresses differ from run to run.
    InBuffer(i64),
    Elsewhere,
}

impl Scalar<'_> {
    fn read(&self, bytes: &[u8], snapshot: &Snapshot) -> Datum {
        let masked = |at: usize| bytes[at] & self.mask.get(at).unwrap_or(&u8::MAX);
        let first = self.mask.iter().position(|&byte| byte != 0).unwrap_or(0);
        let bits = (first..self.size).take(16).rev().fold(0u128, |bits, at| bits << 8 | u128::from(masked(at)));
        let unused = 128 - 8 * self.size.min(16);
        match (self.shape, self.size) {
            _ if !self.mask.is_empty() => Datum::Integer((bits >> self.mask[first].trailing_zeros()).cast_signed()),
            (Shape::Signed, _) => Datum::Integer((bits << unused).cast_signed() >> unused),
            (Shape::Float, 4) => Datum::Real(f32::from_bits(bits as u32).into(), bits),
            (Shape::Float, 8) => Datum::Real(f64::from_bits(bits as u64), bits),
            (Shape::Float, _) => long_double(bits),
            (Shape::Pointer(_), _) if bits == 0 => Datum::Null,
            (Shape::Pointer(_), _) if snapshot.arena.contains(&(bits as i64)) => {
                Datum::InBuffer(bits as i64 - snapshot.arena.start)
            }
            (Shape::Pointer(_), _) => Datum::Elsewhere,
            _ => Datum::Integer(bits.cast_signed()),
        }
    }
}

/// x86 has 80 bits with an explicit leading one, and padding; other targets have IEEE's 128.
fn long_double(bits: u128) -> Datum {
    let (width, fraction_bits) = if cfg!(target_arch = "x86_64") { (80, 63) } else { (128, 112) };
    let bits = bits & u128::MAX >> (128 - width);
    let (exponent, fraction) = ((bits >> (width - 16)) as i32 & 0x7fff, bits & ((1 << fraction_bits) - 1));
    let magnitude = match exponent {
        0x7fff if fraction != 0 => f64::NAN,
        _ => (1.0 + fraction as f64 / 2f64.powi(fraction_bits)) * 2f64.powi(exponent - 0x3fff),
    };
    Datum::Real(if bits >> (width - 1) == 1 { -magnitude } else { magnitude }, bits)
}

impl Datum {
    fn matches(&self, other: &Self, allowed: Option<f64>) -> bool {
        match (self, other) {
            (Self::Real(a, a_bits), Self::Real(b, b_bits)) => {
                a_bits == b_bits || a.is_nan() && b.is_nan() || allowed.is_some_and(|allowed| (a - b).abs() <= allowed)
            }
            _ => self == other,
        }
    }

    fn show(&self, size: usize) -> String {
        match self {
            Self::Integer(value) => value.to_string(),
            Self::Real(value, _) if size == 4 => format!("{:?}", *value as f32),
            Self::Real(value, _) if size == 8 => format!("{value:?}"),
            Self::Real(value, bits) => format!("{value:?} ({bits:#x})"),
            Self::Null => "NULL".into(),
            Self::InBuffer(offset) => format!("the address {offset:#x}"),
            Self::Elsewhere => "an address outside the buffers".into(),
        }
    }
}
