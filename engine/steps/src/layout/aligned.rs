//! In an aligned structure, code may rely on the alignment that its offset gives a member.

use optitrust_ast::{Diagnostic, Kind, Record, Result, Term};
use std::sync::Arc;

/// Refuses a pointer into a member of an aligned structure, if `moves` says of the structure and the member that the
/// step gives it another place.
pub fn refuse_pointer_to_member(scope: &Term, moves: &dyn Fn(&Term, &Term) -> bool) -> Result<()> {
    for user in scope.descendants() {
        let is_pointer = |place: &&Term| match user.kind() {
            Kind::AddressOf(_) => true,
            Kind::Index(..) | Kind::Deref(_) => false,
            _ => place.ty().is_array(),
        };

        let relies = |member: &Term| {
            matches!(member.kind(), Kind::Field(whole, _)
                if way(whole).any(|outer| outer.ty().has_raised_alignment()) && moves(whole, member))
        };
        if let Some(member) = user.children().into_iter().filter(is_pointer).flat_map(way).find(|it| relies(it)) {
            return Err(Diagnostic::refused(format!("`{}` could lose its alignment", optitrust_c::show(member)))
                .at(user, "this takes its address, in a structure that is aligned by request"));
        }
    }
    Ok(())
}

fn way(place: &Term) -> impl Iterator<Item = &Term> {
    std::iter::successors(Some(place), |place| super::members::container(place))
}

/// The same for a step that changes a field of the record. A member with a request of its own keeps that.
pub fn refuse_shifted_members(root: &Term, record: &Arc<Record>) -> Result<()> {
    refuse_pointer_to_member(root, &|whole, member| {
        whole.ty().as_record().is_some_and(|own| Arc::ptr_eq(own, record))
            && member.ty().qualifiers.alignment.raised_to.is_none()
    })
}
