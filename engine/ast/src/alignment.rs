//! Alignments other than a type's own, which attributes, `_Alignas` and `#pragma pack` give.

use crate::{Kind, Term, Type, TypeKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Alignment {
    /// Why an object of the type may stand at any address.
    pub lowered: Option<Lowering>,
    /// The bytes that code may rely on, if they are more than the type has by itself. An array has this as a whole.
    pub raised_to: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// The type's name says so, and a pointer that is written with that name keeps it.
    Typedef,
    /// Only the way to the object says so, as for a member of a packed structure. A pointer to it needs a new type.
    Placement,
}

impl Type {
    /// A bound on the alignment that code may rely on in an object of this type, or in any of its parts.
    pub fn most_alignment(&self) -> u32 {
        let own = match self.kind() {
            TypeKind::Array(element, _) => element.most_alignment(),
            TypeKind::Record(record) => record.fields().iter().map(|it| it.ty.most_alignment()).max().unwrap_or(1),
            _ => self.size().map_or(16, |size| size as u32),
        };
        own.max(self.qualifiers.alignment.raised_to.unwrap_or(1))
    }

    /// Whether an object of this type, or one of its parts, is aligned by request.
    pub fn has_raised_alignment(&self) -> bool {
        self.qualifiers.alignment.raised_to.is_some()
            || match self.kind() {
                TypeKind::Array(element, _) => element.has_raised_alignment(),
                TypeKind::Record(record) => record.fields().iter().any(|field| field.ty.has_raised_alignment()),
                _ => false,
            }
    }
}

impl Term {
    /// Whether this place may be less aligned than its plain type. A step may have put it into another object than
    /// the one that gave it its type, so the whole way to it counts.
    pub fn may_be_misaligned(&self) -> bool {
        let is_lowered = |ty: &Type| ty.cell().qualifiers.alignment.lowered.is_some();
        is_lowered(self.ty())
            || match self.kind() {
                Kind::Field(whole, _) => whole.may_be_misaligned(),
                Kind::Index(whole, _) | Kind::Deref(whole) if whole.ty().is_array() => whole.may_be_misaligned(),
                Kind::Index(pointer, _) | Kind::Deref(pointer) => pointer.ty().element().is_some_and(is_lowered),
                _ => false,
            }
    }
}
