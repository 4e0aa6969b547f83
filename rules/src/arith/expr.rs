//! Typed expressions in which every conversion is explicit and every operand is evaluated.

use super::range::Range;
use optitrust_ast::{BinOp, FloatType, IntType, Name, Type};
use std::{
    cmp::Ordering,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ty {
    Int { bits: u8, signed: bool },
    Float,
    Double,
}

impl Ty {
    pub const INT: Self = Self::Int { bits: 32, signed: true };
    pub const LONG: Self = Self::Int { bits: 64, signed: true };
    pub const UINT: Self = Self::Int { bits: 32, signed: false };
    pub const ULONG: Self = Self::Int { bits: 64, signed: false };

    /// Each type with its name in rules and chains, and its name in C.
    pub const NAMED: [(Self, &'static str, &'static str); 11] = [
        (Self::INT, "int", "int"),
        (Self::LONG, "long", "long"),
        (Self::UINT, "uint", "unsigned"),
        (Self::ULONG, "ulong", "unsigned long"),
        (Self::Float, "float", "float"),
        (Self::Double, "double", "double"),
        (Self::Int { bits: 16, signed: true }, "short", "short"),
        (Self::Int { bits: 16, signed: false }, "ushort", "unsigned short"),
        (Self::Int { bits: 8, signed: true }, "schar", "signed char"),
        (Self::Int { bits: 8, signed: false }, "uchar", "unsigned char"),
        (Self::Int { bits: 1, signed: false }, "bool", "_Bool"),
    ];

    pub fn of(ty: &Type) -> Option<Self> {
        match (ty.as_int(), ty.as_float()) {
            (Some(IntType { bits, signed, .. }), _) if bits <= 64 => Some(Self::Int { bits, signed }),
            (_, Some(FloatType::Float)) => Some(Self::Float),
            (_, Some(FloatType::Double)) => Some(Self::Double),
            _ => None,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|entry| entry.0 == self).map_or("int", |entry| entry.1)
    }

    pub fn c_name(self) -> &'static str {
        Self::NAMED.iter().find(|entry| entry.0 == self).map_or("int", |entry| entry.2)
    }

    pub fn as_int(self) -> Option<IntType> {
        let Self::Int { bits, signed } = self else { return None };
        Some(IntType { bits, signed, name: self.c_name() })
    }

    pub fn to_type(self) -> Type {
        match self.as_int() {
            Some(int) => int.into(),
            None if self == Self::Float => FloatType::Float.into(),
            None => FloatType::Double.into(),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Int { signed: true, .. })
    }

    /// Whether both are integer types and every value of `other` is one of this.
    pub fn contains(self, other: Self) -> bool {
        self.as_int().zip(other.as_int()).is_some_and(|(ours, theirs)| ours.contains(theirs))
    }

    fn round(self, value: f64) -> f64 {
        if self == Self::Float { (value as f32).into() } else { value }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    Int(i128),
    /// The bits of an `f64`.
    Float(u64),
    /// An operand that arithmetic does not look into, or a variable of a rule.
    Atom(usize),
    Neg,
    Not,
    BitNot,
    /// Never from a floating type to an integer one, which may be undefined.
    Cast,
    /// Never `&&`, `||` or the comma. Both operands have one type, but that a shift's amount is an `int`.
    Binary(BinOp),
    /// A pure function of `math.h` whose arguments have the type of its result.
    Call(Name),
    /// The position of the highest bit of a positive constant. Rules use it; output never does.
    Log2,
}

#[derive(Debug)]
struct Node {
    op: Op,
    ty: Ty,
    args: Vec<Expr>,
    range: Range,
    real: Option<f64>,
    depth: u8,
    size: usize,
    first_atom: usize,
    hash: u64,
}

/// Expressions compare by structure, and sort in the order in which their atoms first appear in the source.
#[derive(Clone, Debug)]
pub struct Expr(Arc<Node>);

impl Expr {
    pub fn new(op: Op, ty: Ty, args: Vec<Self>) -> Self {
        let (range, real) = (range_of(&op, ty, &args), real_value(&op, ty, &args).filter(|real| real.is_finite()));
        let depth = args.iter().map(Self::depth).max().unwrap_or(0);
        Self::create(op, ty, args, range, real, depth)
    }

    /// `depth` counts the loops from the outside to the innermost one in which the atom may change.
    pub(super) fn atom(id: usize, ty: Ty, range: Option<Range>, depth: u8) -> Self {
        let range = range.or(ty.as_int().map(Range::of)).unwrap_or(Range::ALL);
        Self::create(Op::Atom(id), ty, vec![], range, None, depth)
    }

    fn create(op: Op, ty: Ty, args: Vec<Self>, range: Range, real: Option<f64>, depth: u8) -> Self {
        let mut hasher = DefaultHasher::new();
        (&op, ty, &args).hash(&mut hasher);
        let size = args.iter().fold(1usize, |size, arg| size.saturating_add(arg.size()));
        let first_atom = match op {
            Op::Atom(id) => id + 1,
            _ => args.iter().map(|arg| arg.0.first_atom).filter(|&first| first > 0).min().unwrap_or(0),
        };
        Self(Arc::new(Node { op, ty, args, range, real, depth, size, first_atom, hash: hasher.finish() }))
    }

    /// The number `value` in any type. An unsigned type wraps it.
    pub fn int(value: i128, ty: Ty) -> Self {
        match ty.as_int() {
            Some(int) => Self::new(Op::Int(if int.signed { value } else { int.wrap(value) }), ty, vec![]),
            None if ty == Ty::Float => Self::real((value as f32).into(), ty),
            None => Self::real(value as f64, ty),
        }
    }

    pub fn real(value: f64, ty: Ty) -> Self {
        Self::new(Op::Float(ty.round(value).to_bits()), ty, vec![])
    }

    pub fn binary(op: BinOp, left: Self, right: Self) -> Self {
        Self::new(Op::Binary(op), if op.is_comparison() { Ty::INT } else { left.ty() }, vec![left, right])
    }

    pub fn negated(self) -> Self {
        Self::new(Op::Neg, self.ty(), vec![self])
    }

    /// This value as a `ty`. A literal stays a literal.
    pub fn converted(self, ty: Ty) -> Self {
        if self.ty() == ty {
            return self;
        }
        let cast = Self::new(Op::Cast, ty, vec![self]);
        cast.constant().filter(|_| cast.args()[0].is_literal()).unwrap_or(cast)
    }

    pub fn op(&self) -> &Op {
        &self.0.op
    }

    pub fn ty(&self) -> Ty {
        self.0.ty
    }

    pub fn args(&self) -> &[Self] {
        &self.0.args
    }

    pub(super) fn range(&self) -> Range {
        self.0.range
    }

    pub(super) fn depth(&self) -> u8 {
        self.0.depth
    }

    /// The number of nodes, written out as a tree.
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.op(), Op::Int(_) | Op::Float(_))
    }

    pub(super) fn real_value(&self) -> Option<f64> {
        self.0.real
    }

    pub(super) fn is_constant(&self) -> bool {
        self.0.real.is_some() || self.range().value().is_some()
    }

    /// The literal that this always equals, by constant folding or by ranges.
    pub fn constant(&self) -> Option<Self> {
        let real = self.0.real.map(|real| Self::real(real, self.ty()));
        real.or_else(|| Some(Self::int(self.range().value()?, self.ty())))
    }

    pub fn map_args(&self, rewrite: impl FnMut(&Self) -> Self) -> Self {
        let args: Vec<Self> = self.args().iter().map(rewrite).collect();
        if args == self.args() { self.clone() } else { Self::new(self.op().clone(), self.ty(), args) }
    }

    /// This expression and its distinct parts, each after its own parts.
    pub fn parts(&self) -> Vec<Self> {
        fn visit(expr: &Expr, seen: &mut std::collections::HashSet<Expr>, parts: &mut Vec<Expr>) {
            if seen.insert(expr.clone()) {
                expr.args().iter().for_each(|arg| visit(arg, seen, parts));
                parts.push(expr.clone());
            }
        }
        let mut parts = vec![];
        visit(self, &mut Default::default(), &mut parts);
        parts
    }

    pub fn at(&self, path: &[usize]) -> Option<&Self> {
        path.iter().try_fold(self, |expr, &position| expr.args().get(position))
    }

    /// This expression with `new` at the end of `path`, which must exist.
    pub(super) fn replaced(&self, path: &[usize], new: &Self) -> Self {
        let Some((&position, rest)) = path.split_first() else { return new.clone() };
        let mut args = self.args().to_vec();
        args[position] = args[position].replaced(rest, new);
        Self::new(self.op().clone(), self.ty(), args)
    }
}

fn range_of(op: &Op, ty: Ty, args: &[Expr]) -> Range {
    let Some(int) = ty.as_int() else { return Range::ALL };
    let exact = match (op, args) {
        (Op::Int(value), _) => Range::exactly(*value),
        (Op::Not | Op::Binary(_), [first, ..]) if first.ty().is_float() => Range::new(0, 1),
        (Op::Neg, [a]) => a.range().negated(),
        (Op::Not, [a]) => a.range().apply(BinOp::Eq, Range::exactly(0)),
        (Op::BitNot, [a]) => Range::exactly(-1).apply(BinOp::Sub, a.range()),
        (Op::Cast, [a]) => a.range(),
        (Op::Binary(op), [a, b]) => a.range().apply(*op, b.range()),
        (Op::Log2, [a]) => {
            a.range().value().and_then(i128::checked_ilog2).map_or(Range::ALL, |log| Range::exactly(log.into()))
        }
        _ => Range::ALL,
    };
    let wraps = !int.signed || (*op == Op::Cast && !ty.contains(args[0].ty()));
    match exact.value() {
        _ if !wraps || exact.fits(int) => exact,
        Some(value) => Range::exactly(int.wrap(value)),
        None => Range::of(int),
    }
}

/// Rounding the `double` result of one operation on `float`s gives the `float` result.
fn real_value(op: &Op, ty: Ty, args: &[Expr]) -> Option<f64> {
    let value = match (op, args) {
        _ if !ty.is_float() => return None,
        (Op::Float(bits), _) => f64::from_bits(*bits),
        (Op::Neg, [a]) => -a.0.real?,
        (Op::Cast, [a]) if a.ty().is_float() => a.0.real?,
        (Op::Cast, [a]) => Expr::int(a.range().value()?, ty).0.real?,
        (Op::Binary(BinOp::Add), [a, b]) => a.0.real? + b.0.real?,
        (Op::Binary(BinOp::Sub), [a, b]) => a.0.real? - b.0.real?,
        (Op::Binary(BinOp::Mul), [a, b]) => a.0.real? * b.0.real?,
        (Op::Binary(BinOp::Div), [a, b]) => a.0.real? / b.0.real?,
        _ => return None,
    };
    Some(ty.round(value))
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.cmp(other).is_eq())
    }
}

impl Eq for Expr {}

impl Ord for Expr {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        let (a, b) = (&*self.0, &*other.0);
        (a.first_atom, &a.op, a.ty, &a.args).cmp(&(b.first_atom, &b.op, b.ty, &b.args))
    }
}

impl PartialOrd for Expr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
