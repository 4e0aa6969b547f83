//! C's types, on a target where `int` has 32 bits and `long` and pointers have 64.

use crate::{Alignment, Lowering, Name, Term};
use std::{
    fmt,
    sync::{Arc, OnceLock},
};

/// An integer type. `_Bool` has one bit, and an enumeration is its underlying type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntType {
    pub bits: u8,
    pub signed: bool,
    /// The C keywords, which tell apart types of one size, such as `long` and `long long`.
    pub name: &'static str,
}

impl IntType {
    pub const BOOL: Self = Self { bits: 1, signed: false, name: "_Bool" };
    pub const INT: Self = Self { bits: 32, signed: true, name: "int" };
    pub const UNSIGNED: Self = Self { bits: 32, signed: false, name: "unsigned" };
    pub const LONG: Self = Self { bits: 64, signed: true, name: "long" };
    pub const UNSIGNED_LONG: Self = Self { bits: 64, signed: false, name: "unsigned long" };
    pub const INT128: Self = Self { bits: 128, signed: true, name: "__int128" };

    pub fn min(self) -> i128 {
        if self.signed { -self.max() - 1 } else { 0 }
    }

    /// The largest value; `unsigned __int128` reports the largest signed one.
    pub fn max(self) -> i128 {
        i128::MAX >> (127 - (self.bits - u8::from(self.signed)).min(127))
    }

    pub fn holds(self, value: i128) -> bool {
        (self.min()..=self.max()).contains(&value)
    }

    /// Whether every value of `other` is a value of this type.
    pub fn contains(self, other: Self) -> bool {
        self.holds(other.min()) && self.holds(other.max())
    }

    pub fn promoted(self) -> Self {
        if self.bits < 32 { Self::INT } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatType {
    Float,
    Double,
    LongDouble,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub constant: bool,
    pub volatile: bool,
    pub restrict: bool,
    pub atomic: bool,
    /// The pointer is written as a reference of C++. That changes only how it is printed.
    pub reference: bool,
    pub alignment: Alignment,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an anonymous member.
    pub name: Name,
    pub ty: Type,
    pub is_bit_field: bool,
}

/// A structure or union. Two are the same type only if they are the same allocation.
pub struct Record {
    pub tag: Option<Name>,
    pub is_union: bool,
    /// Unset while the type is incomplete.
    pub fields: OnceLock<Vec<Field>>,
}

impl Record {
    pub fn fields(&self) -> &[Field] {
        self.fields.get().map_or(&[], Vec::as_slice)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields().iter().find(|field| &*field.name == name)
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "record {}", self.tag.as_deref().unwrap_or("?"))
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub result: Type,
    pub params: Vec<Type>,
    /// Takes `...`, or has no prototype.
    pub variadic: bool,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Void,
    Int(IntType),
    Float(FloatType),
    Pointer(Type),
    Array(Type, Option<Term>),
    Record(Arc<Record>),
    Function(Signature),
    /// A GNU vector with this many lanes.
    Vector(Type, usize),
    /// A type that the calculus lacks, such as a complex number, by its spelling.
    Other(Name),
}

#[derive(Clone, Debug)]
pub struct Type {
    kind: Arc<TypeKind>,
    pub qualifiers: Qualifiers,
    /// The typedef or macro that names the unqualified type in the source.
    pub spelling: Option<Name>,
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Self {
        Self { kind: Arc::new(kind), qualifiers: Qualifiers::default(), spelling: None }
    }
}

impl From<IntType> for Type {
    fn from(int: IntType) -> Self {
        TypeKind::Int(int).into()
    }
}

impl From<FloatType> for Type {
    fn from(float: FloatType) -> Self {
        TypeKind::Float(float).into()
    }
}

/// The spelling of a type that could not be worked out.
const UNKNOWN: &str = "/* unknown type */";

impl Type {
    /// A type that could not be worked out. No new variable or cast can have it.
    pub fn unknown() -> Self {
        TypeKind::Other(UNKNOWN.into()).into()
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.kind(), TypeKind::Other(name) if &**name == UNKNOWN)
    }

    /// Whether this is a 16-bit floating type. Compilers compute these in `float`, and round only on a store.
    pub fn is_half(&self) -> bool {
        let TypeKind::Other(name) = self.kind() else { return false };
        name.split(' ').any(|word| ["_Float16", "__fp16", "__bf16"].contains(&word))
    }

    /// Whether a cast to this type surely gives the value that a store would.
    pub fn has_exact_cast(&self) -> bool {
        !self.is_half() && !self.is_unknown()
    }

    /// Whether only its [`Self::spelling`], or the name in [`TypeKind::Other`], can write the type.
    pub fn is_nameless(&self) -> bool {
        matches!(self.kind(), TypeKind::Other(_)) || self.as_record().is_some_and(|record| record.tag.is_none())
    }

    pub fn void() -> Self {
        static VOID: OnceLock<Type> = OnceLock::new();
        VOID.get_or_init(|| TypeKind::Void.into()).clone()
    }

    pub fn int() -> Self {
        IntType::INT.into()
    }

    pub fn long() -> Self {
        IntType::LONG.into()
    }

    pub fn pointer_to(&self) -> Self {
        TypeKind::Pointer(self.clone()).into()
    }

    pub fn array_of(&self, length: Term) -> Self {
        TypeKind::Array(self.clone(), Some(length)).into()
    }

    pub fn kind(&self) -> &TypeKind {
        &self.kind
    }

    /// A type without a name of its own cannot shed the alignment of its typedef.
    pub fn unqualified(&self) -> Self {
        let mut qualifiers = Qualifiers::default();
        qualifiers.alignment.raised_to = self.qualifiers.alignment.raised_to.filter(|_| self.is_nameless());
        Self { qualifiers, ..self.clone() }
    }

    /// This type as a member of an object with these qualifiers, which an array hands to its cells.
    pub fn qualified(mut self, more: Qualifiers) -> Self {
        if let TypeKind::Array(element, _) = self.kind() {
            let cells = element.clone().qualified(more);
            return if cells.cell().qualifiers == self.cell().qualifiers { self } else { self.with_element(cells) };
        }
        self.qualifiers.constant |= more.constant;
        self.qualifiers.volatile |= more.volatile;
        self.qualifiers.restrict |= more.restrict;
        self.qualifiers.atomic |= more.atomic;
        let lowered = &mut self.qualifiers.alignment.lowered;
        *lowered = lowered.or(more.alignment.lowered.and(Some(Lowering::Placement)));
        self
    }

    /// This array or pointer, of other elements.
    pub fn with_element(&self, element: Self) -> Self {
        let kind = match self.kind() {
            TypeKind::Array(_, length) => TypeKind::Array(element, length.clone()),
            _ => TypeKind::Pointer(element),
        };
        Self { qualifiers: self.qualifiers, ..kind.into() }
    }

    /// This type with another [`Self::cell`].
    pub fn with_cell(&self, cell: Self) -> Self {
        if let TypeKind::Array(element, _) = self.kind() { self.with_element(element.with_cell(cell)) } else { cell }
    }

    pub fn constant(&self) -> Self {
        Self { qualifiers: Qualifiers { constant: true, ..self.qualifiers }, ..self.clone() }
    }

    pub fn as_int(&self) -> Option<IntType> {
        if let TypeKind::Int(int) = self.kind() { Some(*int) } else { None }
    }

    pub fn as_float(&self) -> Option<FloatType> {
        if let TypeKind::Float(float) = self.kind() { Some(*float) } else { None }
    }

    pub fn as_record(&self) -> Option<&Arc<Record>> {
        if let TypeKind::Record(record) = self.kind() { Some(record) } else { None }
    }

    pub fn is_arithmetic(&self) -> bool {
        matches!(self.kind(), TypeKind::Int(_) | TypeKind::Float(_))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind(), TypeKind::Pointer(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind(), TypeKind::Array(..))
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind(), TypeKind::Void)
    }

    /// What a pointer points to, or what an array holds.
    pub fn element(&self) -> Option<&Type> {
        match self.kind() {
            TypeKind::Pointer(element) | TypeKind::Array(element, _) => Some(element),
            _ => None,
        }
    }

    /// The type that is left when all array dimensions are taken away.
    pub fn cell(&self) -> &Type {
        if let TypeKind::Array(element, _) = self.kind() { element.cell() } else { self }
    }

    /// The lengths of the array dimensions, outermost first.
    pub fn dimensions(&self) -> Vec<Option<&Term>> {
        let TypeKind::Array(element, length) = self.kind() else { return vec![] };
        [length.as_ref()].into_iter().chain(element.dimensions()).collect()
    }

    /// The type of a value of this type: arrays and functions become pointers, and qualifiers go.
    pub fn decayed(&self) -> Self {
        match self.kind() {
            TypeKind::Array(element, _) => element.pointer_to(),
            TypeKind::Function(_) => self.pointer_to(),
            _ => self.unqualified(),
        }
    }

    pub fn promoted(&self) -> Self {
        match self.as_int() {
            None if self.is_half() => Self::unknown(),
            Some(int) if int != int.promoted() => int.promoted().into(),
            _ => self.decayed(),
        }
    }

    /// C's usual arithmetic conversions. A type that is not arithmetic wins over one that is.
    pub fn common(&self, other: &Self) -> Self {
        let (left, right) = (self.promoted(), other.promoted());
        let left_wins = match (left.kind(), right.kind()) {
            (TypeKind::Int(a), TypeKind::Int(b)) => (a.bits, !a.signed) >= (b.bits, !b.signed),
            (TypeKind::Float(a), TypeKind::Float(b)) => a >= b,
            (TypeKind::Float(_), TypeKind::Int(_)) => true,
            _ => !left.is_arithmetic(),
        };
        if left_wins { left } else { right }
    }

    /// The size in bytes, where it is constant and does not depend on the layout of a record.
    pub fn size(&self) -> Option<i128> {
        match self.kind() {
            TypeKind::Int(int) => Some(int.bits.div_ceil(8).into()),
            TypeKind::Float(FloatType::Float) => Some(4),
            TypeKind::Float(FloatType::Double) | TypeKind::Pointer(_) => Some(8),
            TypeKind::Array(element, length) => element.size()?.checked_mul(length.as_ref()?.constant_value()?),
            TypeKind::Vector(lane, lanes) => Some(lane.size()? * *lanes as i128),
            _ => None,
        }
    }

    /// Whether the types are the same but for qualifiers and spelling. Pointers differ if one of them says that its
    /// cells may be misaligned, so that neither stands for the other without a cast.
    pub fn same_as(&self, other: &Self) -> bool {
        use TypeKind::*;
        match (self.kind(), other.kind()) {
            (Void, Void) => true,
            (Int(a), Int(b)) => a == b,
            (Float(a), Float(b)) => a == b,
            (Pointer(a), Pointer(b)) => {
                a.same_as(b) && a.cell().qualifiers.alignment.lowered == b.cell().qualifiers.alignment.lowered
            }
            (Array(a, None), Array(b, None)) => a.same_as(b),
            (Array(a, Some(m)), Array(b, Some(n))) => {
                a.same_as(b) && (m.same_as(n) || m.constant_value().is_some_and(|m| Some(m) == n.constant_value()))
            }
            (Record(a), Record(b)) => Arc::ptr_eq(a, b),
            (Vector(a, m), Vector(b, n)) => a.same_as(b) && m == n,
            (Function(a), Function(b)) => {
                (a.variadic, a.params.len()) == (b.variadic, b.params.len())
                    && a.result.same_as(&b.result)
                    && a.params.iter().zip(&b.params).all(|(a, b)| a.same_as(b))
            }
            (Other(a), Other(b)) => a == b,
            _ => Arc::ptr_eq(&self.kind, &other.kind),
        }
    }

    /// The lengths of the arrays in this type, also behind pointers.
    pub fn lengths(&self) -> Vec<&Term> {
        let own = if let TypeKind::Array(_, length) = self.kind() { length.as_ref() } else { None };
        own.into_iter().chain(self.element().map_or(vec![], Self::lengths)).collect()
    }

    /// Rewrites the lengths of the arrays in this type; `None` if none changes.
    pub fn map_lengths(&self, rewrite: &mut dyn FnMut(&Term) -> Term) -> Option<Self> {
        let element = self.element()?;
        let new_element = element.map_lengths(rewrite);
        let kind = match self.kind() {
            TypeKind::Array(_, Some(length)) => {
                let new_length = rewrite(length);
                if new_element.is_none() && new_length.is(length) {
                    return None;
                }
                TypeKind::Array(new_element.unwrap_or_else(|| element.clone()), Some(new_length))
            }
            TypeKind::Array(_, None) => TypeKind::Array(new_element?, None),
            _ => TypeKind::Pointer(new_element?),
        };
        Some(Self { qualifiers: self.qualifiers, ..kind.into() })
    }
}
