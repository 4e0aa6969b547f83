//! Where the scalars of a type lie.

use crate::scalar::Scalar;
use optitrust_ast::{Name, Type, TypeKind};
use std::fmt::Write;

#[derive(Clone)]
pub struct Layout {
    pub size: u64,
    pub alignment: u64,
    pub parts: Parts,
}

#[derive(Clone)]
pub enum Parts {
    /// With its C type, which says what a pointer points to.
    Scalar(Scalar, Type),
    Array(Box<Layout>),
    /// With their offsets.
    Fields(Vec<(Name, u64, Layout)>),
}

/// A scalar inside a layout.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub offset: i64,
    pub scalar: Scalar,
    pub ty: &'a Type,
}

impl Layout {
    /// `None` for a variable length, a bit-field, a packed structure, and a type that the prover lacks.
    pub fn of(ty: &Type) -> Option<Self> {
        let array = |element: Self, count: u64| {
            let size = element.size.checked_mul(count)?;
            Some(Self { size, alignment: element.alignment, parts: Parts::Array(element.into()) })
        };
        match ty.kind() {
            TypeKind::Array(element, None) => array(Self::of(element)?, 0),
            TypeKind::Array(element, Some(length)) => {
                array(Self::of(element)?, length.constant_value()?.try_into().ok()?)
            }
            TypeKind::Vector(lane, lanes) => {
                array(Self::of(lane)?, *lanes as u64).map(|vector| Self { alignment: vector.size, ..vector })
            }
            TypeKind::Record(record) => {
                let (mut size, mut alignment, mut fields) = (0u64, 1, vec![]);
                for field in record.fields.get()? {
                    let is_packed = field.ty.cell().qualifiers.alignment.lowered.is_some();
                    let mut layout = Self::of(&field.ty).filter(|_| !field.is_bit_field && !is_packed)?;
                    layout.alignment =
                        layout.alignment.max(field.ty.qualifiers.alignment.raised_to.unwrap_or(1).into());
                    let offset = if record.is_union { 0 } else { size.next_multiple_of(layout.alignment) };
                    (size, alignment) = (size.max(offset + layout.size), alignment.max(layout.alignment));
                    fields.push((field.name.clone(), offset, layout));
                }
                Some(Self { size: size.next_multiple_of(alignment), alignment, parts: Parts::Fields(fields) })
            }
            _ => {
                let scalar = Scalar::of(ty).filter(|scalar| *scalar != Scalar::Wide)?;
                Some(Self { size: scalar.size(), alignment: scalar.size(), parts: Parts::Scalar(scalar, ty.clone()) })
            }
        }
    }

    /// The layout of what a pointer points to. Rows of variable length are laid end to end.
    pub fn behind(pointer: &Type) -> Option<Self> {
        let element = pointer.element()?;
        Self::of(element).or_else(|| element.is_array().then(|| Self::behind(element))?).filter(|it| it.size > 0)
    }

    /// The field that holds a byte. Of a union, it is the first that reaches so far.
    fn field_at(fields: &[(Name, u64, Layout)], offset: u64) -> Option<&(Name, u64, Layout)> {
        let is_flexible = |field: &&(Name, u64, Layout)| field.2.size == 0 && field.1 <= offset;
        let holder = fields.iter().find(|(_, start, layout)| (*start..start + layout.size).contains(&offset));
        holder.or(fields.last().filter(is_flexible))
    }

    /// The element, and the byte in it, at an offset of an array of this layout.
    fn split(&self, offset: i64) -> (i64, u64) {
        let is_flexible =
            matches!(&self.parts, Parts::Fields(fields) if fields.last().is_some_and(|it| it.2.size == 0));
        match self.size as i64 {
            _ if is_flexible && offset >= 0 => (0, offset as u64),
            0 => (0, offset.unsigned_abs()),
            size => (offset.div_euclid(size), offset.rem_euclid(size) as u64),
        }
    }

    /// The scalar that holds a byte of an array of this layout; `None` for padding.
    pub fn leaf(&self, offset: i64) -> Option<Leaf<'_>> {
        let within = self.split(offset).1;
        let (start, inner) = match &self.parts {
            Parts::Scalar(scalar, ty) => return Some(Leaf { offset: offset - within as i64, scalar: *scalar, ty }),
            Parts::Array(element) => (0, &**element),
            Parts::Fields(fields) => Self::field_at(fields, within).map(|field| (field.1, &field.2))?,
        };
        let leaf = inner.leaf((within - start) as i64)?;
        Some(Leaf { offset: offset - (within - start) as i64 + leaf.offset, ..leaf })
    }

    /// The element of an array of this layout at an offset, and the way into it, as `.x[2]`.
    pub fn path(&self, offset: i64) -> (i64, String) {
        let ((element, within), mut path) = (self.split(offset), String::new());
        match &self.parts {
            Parts::Scalar(..) => {}
            Parts::Array(inner) => {
                let (index, rest) = inner.path(within as i64);
                _ = write!(path, "[{index}]{rest}");
            }
            Parts::Fields(fields) => {
                if let Some((name, start, inner)) = Self::field_at(fields, within) {
                    let dot = if name.is_empty() { "" } else { "." };
                    _ = write!(path, "{dot}{name}{}", inner.path((within - start) as i64).1);
                }
            }
        }
        (element, path)
    }
}

/// Whether two files' types hold the same scalars under the same names, also behind pointers.
pub fn is_alike(a: &Type, b: &Type) -> bool {
    fn alike(a: &Type, b: &Type, depth: usize) -> bool {
        let length = |length: &Option<optitrust_ast::Term>| length.as_ref().and_then(|it| it.constant_value());
        match (a.kind(), b.kind()) {
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => depth == 0 || alike(a, b, depth - 1),
            (TypeKind::Array(a, m), TypeKind::Array(b, n)) => {
                length(m).zip(length(n)).is_none_or(|(m, n)| m == n) && alike(a, b, depth)
            }
            (TypeKind::Record(a), TypeKind::Record(b)) => {
                (a.is_union, a.fields().len()) == (b.is_union, b.fields().len())
                    && a.fields().iter().zip(b.fields()).all(|(a, b)| a.name == b.name && alike(&a.ty, &b.ty, depth))
            }
            (TypeKind::Function(_), TypeKind::Function(_)) => true,
            (TypeKind::Int(_), TypeKind::Int(_)) => Scalar::of(a) == Scalar::of(b),
            _ => a.same_as(b),
        }
    }
    alike(a, b, 4)
}
