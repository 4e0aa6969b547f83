//! The conditions for running code at another time than the source does.

use crate::Program;
use optitrust_analysis::{Access, Base, Condition, Known, Mode, Proof, Region, Variables, defined, hazard};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Type, UnOp, Var};
use optitrust_rules::arith::{Reach, Scope, tidy};

/// Proves that no access of `firsts` conflicts with one of `seconds`, in any iterations. Unlike [`Region::forbid`],
/// it counts two additions to one sum as a conflict. `consequence` ends "..., and the step would".
pub fn keep_apart<'a>(
    region: &Region,
    firsts: impl IntoIterator<Item = &'a Access>,
    seconds: impl IntoIterator<Item = &'a Access>,
    consequence: &str,
    proof: &mut Proof,
) -> Result<()> {
    let (firsts, seconds, mut own) = (Vec::from_iter(firsts), Vec::from_iter(seconds), Proof::detached());
    if firsts.is_empty() || seconds.is_empty() {
        return Ok(());
    }
    let is_sum = |access: &Access| matches!(access.mode, Mode::Accumulate(_));
    let sum = match region.forbid(firsts, seconds, 0, &|_| Condition::TRUE, &mut own) {
        Err(found) if found.is_by_overlap || !(is_sum(&found.first) && is_sum(&found.second)) => {
            return Err(found.refusal(consequence));
        }
        Err(found) => Some(found.first),
        Ok(()) => own.reordered().pop(),
    };
    if let Some(sum) = sum {
        let reason = format!("there is a dependence through {}, and the step would {consequence}", sum.name());
        return Err(Diagnostic::refused(reason).at(&sum.statement, "each run of this updates it"));
    }
    proof.assume(own.assumptions());
    Ok(())
}

pub fn writes<'a>(accesses: impl IntoIterator<Item = &'a Access>) -> impl Iterator<Item = &'a Access> {
    accesses.into_iter().filter(|access| access.mode.writes())
}

/// The accesses of a statement, but for those to the variables that live only inside it.
pub fn outward<'a>(region: &'a Region, statement: &Term) -> Vec<&'a Access> {
    let inner: Vec<&Var> = statement.descendants().flat_map(Term::declared).collect();
    let is_own = |var: &Var| inner.contains(&var) && var.is_automatic() && !matches!(statement.kind(), Kind::Let(..));
    let is_inner = |access: &&Access| matches!(&access.location.base, Base::Object { var, .. } if is_own(var));
    region.accesses_in(statement).iter().filter(|access| !is_inner(access)).collect()
}

/// Proves that running the statement again at once would change nothing.
pub fn check_idempotent(program: &Program, region: &Region, statement: &Term, proof: &mut Proof) -> Result<()> {
    let own = outward(region, statement);
    let reads = own.iter().copied().filter(|access| access.mode.reads());
    keep_apart(region, reads, writes(own.iter().copied()), "change how often it runs", proof)?;
    refuse_exits(region, statement)?;
    match crate::effects::Effects::of(program, region.variables(), statement).allocates {
        true => Err(Diagnostic::refused("each run of the statement allocates anew").at(statement, "here")),
        false => Ok(()),
    }
}

pub fn refuse_exits(region: &Region, statement: &Term) -> Result<()> {
    region.exits_of(statement).next().map_or(Ok(()), |exit| {
        Err(Diagnostic::refused("control may leave the code early, and the step would change what runs then")
            .at(&exit.term, "it may leave here"))
    })
}

pub fn refuse_effects(region: &Region, value: &Term) -> Result<()> {
    writes(region.accesses_in(value)).next().map_or(Ok(()), |write| {
        Err(Diagnostic::refused(format!(
            "`{}` has an effect, so it must run as often as it does",
            optitrust_c::show(value)
        ))
        .at(&write.term, format!("this changes {}", write.name()))
        .help("compute it into a variable first"))
    })
}

/// Refuses a new expression, which the program holds, if one of its variables may have no value yet.
pub fn refuse_unset(program: &Program, value: &Term) -> Result<()> {
    let function = program.function_around(value.id())?;
    let variables = Variables::of(&function);
    for declaration in function.descendants() {
        if let Kind::Let(var, None) = declaration.kind()
            && variables.is_register(var)
            && value.mentions(var)
            && program.is_live_after(declaration.id(), var)?
        {
            return Err(Diagnostic::refused(format!("`{var}` may be read before it has a value"))
                .at(declaration, "declared without one")
                .help("give it an initial value"));
        }
    }
    Ok(())
}

/// Proves that the expression has no effect, and that nothing in the region changes what it reads.
pub fn check_invariant(region: &Region, value: &Term, proof: &mut Proof) -> Result<()> {
    refuse_effects(region, value)?;
    let consequence = format!("compute `{}` at another time", optitrust_c::show(value));
    keep_apart(region, region.accesses_in(value), writes(region.accesses()), &consequence, proof)
}

/// Whether the code holds a call that might end the program, or jump.
pub fn may_not_finish(region: &Region, term: &Term) -> bool {
    region.exits_of(term).next().is_some()
        || region.accesses_in(term).iter().any(|access| access.location.base == Base::Everything)
}

/// Refuses to run `moved` ahead of `earlier` code that may keep it from running.
pub fn refuse_skippable(region: &Region, earlier: &[Term], moved: &Term) -> Result<()> {
    earlier.iter().find(|statement| may_not_finish(region, statement)).map_or(Ok(()), |statement| {
        Err(Diagnostic::refused("the moved code would run even where earlier code jumps past it or ends the program")
            .at(moved, "this would run first")
            .at(statement, "this may not finish"))
    })
}

/// Whether the value can be computed anywhere: it has no effect, and cannot trap, overflow or read out of bounds.
pub fn is_safe(program: &Program, value: &Term) -> bool {
    hazard(value, &mut |part| if is_total_call(program, part) { Known::Operation } else { Known::Nothing }).is_none()
}

/// Whether this is a call of a mathematical function, which takes any arguments.
fn is_total_call(program: &Program, value: &Term) -> bool {
    let Kind::Call(callee, _) = value.kind() else { return false };
    value.ty().as_float().is_some() && callee.as_var().is_some_and(|function| program.is_pure_function(function))
}

/// Whether the statement is a declaration that can run anywhere.
pub fn is_harmless(program: &Program, statement: &Term) -> bool {
    let Kind::Let(var, init) = statement.kind() else { return false };
    let converts_safely = |init: &Term| {
        is_safe(program, &init.clone().converted(var.ty())) || var.ty().is_array() && is_safe(program, init)
    };
    !var.ty().is_watched()
        && init.iter().all(converts_safely)
        && var.ty().lengths().iter().all(|length| is_safe(program, length))
}

/// Proves, or has a guard test, that computing the value where it stands in the region is defined.
/// The source computes the `known` terms there anyway.
pub fn check_defined(
    program: &Program,
    region: &Region,
    value: &Term,
    known: &[&Term],
    proof: &mut Proof,
) -> Result<()> {
    let risky = hazard(value, &mut |part| match () {
        () if known.iter().any(|other| other.same_as(part)) => Known::Whole,
        () if is_total_call(program, part) || region.contains(part) && stays_in_range(region, part, proof) => {
            Known::Operation
        }
        () => Known::Nothing,
    });
    let Some(risky) = risky else { return Ok(()) };
    let what = match risky.kind() {
        _ if risky.acts(&|_| false) => "have an effect",
        Kind::Get(_) | Kind::Index(..) | Kind::Deref(_) => "read outside an array",
        _ => "overflow or trap",
    };
    let shown = optitrust_c::show(risky);
    let reason = format!("`{shown}` would be computed where the source does not compute it, and might {what}");
    Err(Diagnostic::refused(reason).at(risky, "here"))
}

fn stays_in_range(region: &Region, value: &Term, proof: &mut Proof) -> bool {
    let point = region.point(value);
    let Some(int) = value.ty().as_int() else { return false };
    let extremes = |part: &Term| {
        let part = region.value(part)?.affine();
        let context = defined((*point.context).clone(), part.symbols());
        context.minimum(&part).zip(context.maximum(&part))
    };
    let magnitude = |part: &Term| extremes(part).map(|(low, high)| high.max(-low));
    match value.kind() {
        Kind::Binary(BinOp::Div | BinOp::Rem, _, divisor) => extremes(divisor).is_some_and(|(low, _)| low > 0),
        Kind::Binary(BinOp::Mul, left, right)
            if magnitude(left)
                .zip(magnitude(right))
                .and_then(|(a, b)| a.checked_mul(b))
                .is_some_and(|most| int.holds(most)) =>
        {
            true
        }
        Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) | Kind::Unary(UnOp::Neg, _) => region
            .value(value)
            .is_some_and(|exact| proof.fit(exact, int.min(), int.max(), &point.context, &point.loops)),
        _ => false,
    }
}

/// The integer as an `int` or a `long`.
pub fn signed(value: &Term) -> Term {
    let is_signed = value.ty().promoted().as_int().is_some_and(|int| int.signed && int.bits <= 64);
    if is_signed { value.clone() } else { value.clone().cast(&Type::long()) }
}

/// `left op right` in `long`, for signed operands.
pub fn in_long(op: BinOp, left: Term, right: Term) -> Term {
    let is_long = |term: &Term| term.ty().as_int().is_some_and(|int| int.bits == 64);
    match (op, right.constant_value()) {
        (BinOp::Add | BinOp::Sub, Some(0)) | (BinOp::Mul | BinOp::FloorDiv, Some(1)) => left,
        (BinOp::Add, _) if left.constant_value() == Some(0) => right,
        (BinOp::Min | BinOp::Max | BinOp::FloorDiv, _) => Term::binary(op, left, right),
        _ if is_long(&left) || is_long(&right) => Term::binary(op, left, right),
        _ => Term::binary(op, left.cast(&Type::long()), right),
    }
}

/// Statements that are to replace `id`, with the integer arithmetic that the step made shortened.
pub fn tidied(program: &Program, id: NodeId, statements: Vec<Term>) -> Result<Vec<Term>> {
    let (block, mut trial) = (Term::seq(statements), program.clone());
    trial.replace(id, block.clone())?;
    let scope = Scope::at(trial.root(), &program.path(id)?);
    Ok(tidy(&block, &scope, &|_| false, Reach::Generated).statements().to_vec())
}
