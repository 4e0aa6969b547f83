//! Where an expression stands in its statement, and whether it can be computed just before.

use optitrust_analysis::{Condition, Proof};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Type, UnOp, Var};
use optitrust_kernel::{Edit, Program};

/// The terms from the statement around `id` down to `id`.
pub fn way_to(program: &Program, id: NodeId) -> Result<Vec<Term>> {
    let statement = program.statement_around(id)?;
    Ok(statement.along(&statement.path_to(id).unwrap_or_default()).into_iter().cloned().collect())
}

/// The outermost term on the way that runs its part on the way later than its first one, conditionally or repeatedly.
pub fn sequencer(way: &[Term]) -> Option<&Term> {
    let sequences = |pair: &&[Term]| match pair[0].kind() {
        Kind::Binary(BinOp::And | BinOp::Or | BinOp::Comma, first, _) | Kind::Conditional(first, ..) => {
            !first.is(&pair[1])
        }
        Kind::For(header) => !header.start.is(&pair[1]),
        kind => matches!(kind, Kind::Repeat(_)),
    };
    way.windows(2).find(sequences).map(|pair| &pair[0])
}

/// The operands that C may compute before or after the end of the way, as it likes.
pub fn unsequenced(way: &[Term]) -> Vec<&Term> {
    let is_ordered = |term: &Term| match term.kind() {
        Kind::Binary(op, ..) => matches!(op, BinOp::And | BinOp::Or | BinOp::Comma),
        kind => matches!(kind, Kind::Conditional(..) | Kind::If(..) | Kind::For(_) | Kind::Repeat(_)),
    };
    let pairs = way.windows(2).filter(|pair| !is_ordered(&pair[0]));
    pairs.flat_map(|pair| pair[0].children().into_iter().filter(|part| !part.is(&pair[1]))).collect()
}

/// Refuses to fix an order between operands if the result surely depends on it: the compiler may have another.
pub fn refuse_unspecified_order(program: &Program, first: &Term, others: &[&Term]) -> Result<()> {
    let is_trivial = |term: &&Term| term.children().is_empty();
    if others.iter().all(is_trivial) || !(first.has_effects() || others.iter().any(|other| other.has_effects())) {
        return Ok(());
    }
    // Any order is one that C allows, so code that cannot be analysed passes.
    let Ok(region) = program.region(first.id()) else { return Ok(()) };
    let accesses = |term: &Term| if region.contains(term) { region.accesses_in(term) } else { &[] };
    let others = others.iter().flat_map(|other| accesses(other));
    match region.forbid(accesses(first), others, 0, &|_| Condition::TRUE, &mut Proof::detached()) {
        Err(found) if !found.is_by_overlap && found.first.location.base == found.second.location.base => {
            Err(Diagnostic::refused(format!("C leaves open the order of two uses of {} here", found.first.name()))
                .at(&found.first.term, "one is here")
                .at(&found.second.term, "the other is here")
                .help("give each call or assignment a statement of its own"))
        }
        _ => Ok(()),
    }
}

/// Rewrites the statement around `id` until computing `id` is among the first things that it does, once.
/// `&&`, `||`, `?:` and the test of a `while` become `if` statements.
pub fn bring_to_front(edit: &mut Edit, id: NodeId) -> Result<()> {
    loop {
        let way = way_to(edit, id)?;
        if let Ok(owner) = edit.parent(edit.parent(way[0].id())?.id())
            && matches!(owner.kind(), Kind::Repeat(repeat) if repeat.init.path_to(id).is_some())
        {
            return Err(in_header(&way[0]));
        }
        let Some(outer) = sequencer(&way) else { return Ok(()) };
        match outer.kind() {
            Kind::Repeat(repeat) if repeat.tests_first && repeat.condition.path_to(id).is_some() => {
                let leave = Term::branch(negated(&repeat.condition), vec![Term::statement(Kind::Break)], vec![]);
                let body = repeat.body.with_statements([&[leave], repeat.body.statements()].concat());
                let repeat = optitrust_ast::Repeat { condition: Term::int(1), body, ..repeat.clone() };
                edit.replace(outer.id(), outer.with_kind(Kind::Repeat(repeat)))?;
            }
            Kind::Repeat(_) | Kind::For(_) => return Err(in_header(&way[way.len() - 1])),
            _ => {
                let upto = way.iter().take_while(|term| !term.is(outer)).count();
                refuse_unspecified_order(edit, outer, &unsequenced(&way[..=upto]))?;
                spell_out(edit, &way[0], outer)?;
            }
        }
    }
}

fn in_header(term: &Term) -> Diagnostic {
    Diagnostic::refused("this is in the header of a loop, where no statement can stand")
        .at(term, "here")
        .help("compute it into a variable, before the loop or in its body")
}

/// Computes `outer`, a `&&`, `||`, `,` or `?:` that runs unconditionally, by statements before `statement`.
fn spell_out(edit: &mut Edit, statement: &Term, outer: &Term) -> Result<()> {
    let is_used = !outer.is(statement) && !outer.ty().is_void();
    let ty = if outer.ty().is_void() { Type::int() } else { outer.ty().decayed() };
    let result = Var::local(&edit.fresh_name("choice", outer.id()), ty);
    let store = |value: &Term| if is_used { vec![Term::var(&result).set(value.clone())] } else { discarded(value) };
    let truth = |value: &Term| match value.kind() {
        _ if !is_used => value.clone(),
        Kind::Binary(op, ..) if op.is_comparison() => value.clone(),
        _ => Term::binary(BinOp::Ne, value.clone(), Term::int(0)),
    };
    let (initial, branch) = match outer.kind() {
        Kind::Conditional(test, yes, no) => (None, Term::branch(test.clone(), store(yes), store(no))),
        Kind::Binary(BinOp::And, left, right) => (Some(0), Term::branch(left.clone(), store(&truth(right)), vec![])),
        Kind::Binary(BinOp::Or, left, right) => (Some(1), Term::branch(negated(left), store(&truth(right)), vec![])),
        _ => {
            let rest = statement.rewrite(&mut |part| part.is(outer).then(|| outer.child(1).clone()));
            return edit.splice(statement.id(), [discarded(outer.child(0)), vec![rest]].concat());
        }
    };
    let value = if is_used { Term::read(&result) } else { Term::int(0).cast(&Type::void()) };
    let rest = statement.rewrite(&mut |part| part.is(outer).then(|| value.clone()));
    let declaration = is_used.then(|| Term::declare(&result, initial.map(Term::int)));
    let rest = (!outer.is(statement)).then_some(rest);
    edit.splice(statement.id(), declaration.into_iter().chain([branch]).chain(rest).collect())
}

/// Statements that compute the value for nothing, and draw no warning.
pub fn discarded(value: &Term) -> Vec<Term> {
    match value.kind() {
        Kind::Set { .. } | Kind::Increment { .. } | Kind::Call(..) => vec![value.clone()],
        _ if value.free_vars().is_empty() && !matches!(value.kind(), Kind::Opaque(_)) => vec![],
        _ => vec![value.clone().converted(&Type::void())],
    }
}

/// A test that holds exactly when `test` does not.
pub fn negated(test: &Term) -> Term {
    let opposite = |op| match op {
        BinOp::Lt => BinOp::Ge,
        BinOp::Le => BinOp::Gt,
        BinOp::Gt => BinOp::Le,
        BinOp::Ge => BinOp::Lt,
        BinOp::Eq => BinOp::Ne,
        _ => BinOp::Eq,
    };
    match test.kind() {
        Kind::Unary(UnOp::Not, operand) => operand.clone(),
        Kind::Binary(op, left, right) if op.is_comparison() && left.ty().common(right.ty()).as_float().is_none() => {
            Term::binary(opposite(*op), left.clone(), right.clone())
        }
        _ => Term::unary(UnOp::Not, test.clone()),
    }
}

/// The value as an assignment to a `ty` would convert it. A plain literal needs no cast.
pub fn assigned(value: &Term, ty: &Type) -> Term {
    let is_plain = value.nearest_span().is_none_or(|span| span.bytes().first().is_some_and(u8::is_ascii_digit));
    let is_watched = |ty: &Type| ty.element().is_some_and(|cell| cell.is_watched());
    match (value.kind(), ty.as_int(), ty.as_float()) {
        _ if value.is_value_of(ty) && is_watched(value.ty()) == is_watched(ty) && !is_bit_field(value) => value.clone(),
        (&Kind::Int(number), Some(int), _) if is_plain && (32..=64).contains(&int.bits) && int.holds(number) => {
            Term::new(Kind::Int(number), int.into())
        }
        (&Kind::Int(number @ 0..0x100_0000), _, Some(float)) if is_plain => {
            Term::new(Kind::Float(number as f64), float.into())
        }
        _ => value.clone().cast(ty),
    }
}

/// A bit-field is promoted by its width, not by its declared type.
pub fn is_bit_field(term: &Term) -> bool {
    match term.kind() {
        Kind::Get(place) => is_bit_field(place),
        Kind::Field(record, name) => {
            record.ty().as_record().and_then(|record| record.field(name)).is_some_and(|field| field.is_bit_field)
        }
        _ => false,
    }
}

/// A structure with a `const` field can be initialised and returned, but not assigned.
pub fn is_assignable(ty: &Type) -> bool {
    let fields = ty.cell().as_record().map_or(&[][..], |record| record.fields());
    !ty.cell().qualifiers.constant && fields.iter().all(|field| is_assignable(&field.ty))
}
