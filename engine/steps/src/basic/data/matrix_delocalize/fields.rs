//! Cells that are structures, whose fields each get copies of their own.

use crate::layout::subscripted;
use optitrust_ast::{Kind, Name, Term, Var};
use optitrust_legality::evaluation::is_bit_field;

/// The fields on the way from a cell to a number in it. For a cell that is a number there are none.
pub type Member = Vec<Name>;

/// The subscripts of a cell of `var`, and the member of it that the place is. Parts that may share bytes have none.
pub fn locate(place: &Term, var: &Var) -> Option<(Vec<Term>, Member)> {
    match place.kind() {
        Kind::Field(whole, name) => {
            whole.ty().as_record().filter(|record| !record.is_union && !is_bit_field(place))?;
            let (subscripts, member) = locate(whole, var)?;
            Some((subscripts, [member, vec![name.clone()]].concat()))
        }
        _ => {
            let (holder, subscripts) = subscripted(place, rank(var))?;
            (holder.as_var() == Some(var)).then_some((subscripts, vec![]))
        }
    }
}

/// How many subscripts lead to a cell.
pub fn rank(var: &Var) -> usize {
    var.ty().element().map_or(0, |row| 1 + row.dimensions().len())
}

/// The members that the statements assign, in the order of the code. With none, it is the whole cell.
pub fn assigned(statements: &[Term], var: &Var) -> Vec<Member> {
    let mut members = vec![];
    for term in statements.iter().flat_map(Term::descendants) {
        if let Kind::Set { place, .. } | Kind::Increment { place, .. } = term.kind()
            && let Some((_, member)) = locate(place, var).filter(|_| place.ty().is_arithmetic())
            && !members.contains(&member)
        {
            members.push(member);
        }
    }
    if members.is_empty() { vec![vec![]] } else { members }
}

pub fn within(cell: Term, member: &[Name]) -> Term {
    member.iter().fold(cell, |whole, name| whole.clone().field(name).unwrap_or(whole))
}
