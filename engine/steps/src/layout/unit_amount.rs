//! What a change of unit needs from its factor.

use super::buffer::declaration_of;
use optitrust_analysis::{Assumption, CTest, is_speculable};
use optitrust_ast::{BinOp, Diagnostic, Result, Signature, Storage, Term, Type, TypeKind, Var};
use optitrust_kernel::{Position, Program};
use optitrust_rules::arith::{Problem, Scope};
use std::sync::LazyLock;

/// One variable for all tests, so that equal ones are made once.
static IS_FINITE: LazyLock<Var> = LazyLock::new(|| {
    let signature = Signature { result: Type::int(), params: vec![], variadic: true };
    Var::new("__builtin_isfinite", TypeKind::Function(signature).into(), Storage::Function, None)
});

/// Refuses an amount that may change before `end`, where the life of `var` ends.
pub fn require_invariant(program: &Program, amount: &Term, var: &Var, end: Position) -> Result<()> {
    let outlives_it = !var.is_automatic() && amount.free_vars().iter().any(Var::is_automatic);
    if scope_at(program, end)?.is_invariant(amount) && !amount.mentions(var) && !outlives_it {
        return Ok(());
    }
    let declaration = program.term(declaration_of(program, var).unwrap_or(end.anchor()))?;
    Err(Diagnostic::refused(format!("`{}` may change while `{var}` is stored in that unit", optitrust_c::show(amount)))
        .at(&declaration, "declared here")
        .help("make the factor of constants, and of parameters and locals that are never assigned"))
}

fn scope_at(program: &Program, position: Position) -> Result<Scope> {
    let (block, index) = program.gap(position)?;
    let mut scope = Scope::at(program.root(), &program.path(block.id())?);
    block.statements()[..index].iter().for_each(|statement| scope.pass(statement));
    Ok(scope)
}

/// Proves, or has the output test, that the factor and its inverse are finite and not zero as a `ty`.
pub fn require_invertible(
    program: &mut Program,
    factor: &Term,
    ty: &Type,
    place: &Term,
    may_guard: bool,
) -> Result<()> {
    let (shown, ty) = (optitrust_c::show(factor), ty.unqualified());
    let factor = from_entry(program, factor).converted(&ty);
    let inverse = Term::binary(BinOp::Div, Term::int(1), factor.duplicate());
    let refused = |why: &str| Diagnostic::refused(format!("the factor `{shown}` {why}")).at(place, "scaled here");
    if factor.free_vars().is_empty() {
        return if is_finite_constant(&inverse) {
            Ok(())
        } else {
            Err(refused("or its inverse is zero or not finite"))
        };
    }
    if !may_guard {
        return Err(refused("must be a constant, since the numbers outlive a call"));
    }
    if !is_known_on_entry(&factor) {
        return Err(refused("cannot be tested for zero at the start of the function")
            .help("make it of parameters and constants, with no integer arithmetic that could overflow"));
    }
    let tests = [
        Term::binary(BinOp::Ne, factor.duplicate(), Term::int(0)),
        Term::call(Term::var(&IS_FINITE), vec![factor]),
        Term::call(Term::var(&IS_FINITE), vec![inverse]),
    ];
    program.assume(tests.map(|test| Assumption::Test(CTest(test))).into(), place.id())
}

/// Proves, or has the output test, that the amount of a shift can be computed anywhere and is finite as a `ty`.
pub fn require_finite(program: &mut Program, amount: &Term, ty: &Type, place: &Term, may_guard: bool) -> Result<()> {
    let refused = |why: &str| {
        Diagnostic::refused(format!("the amount `{}` {why}", optitrust_c::show(amount))).at(place, "shifted here")
    };
    if !is_speculable(amount) {
        return Err(refused("may overflow or trap where the source does not compute it")
            .help("compute it into a constant first"));
    }
    let value = from_entry(program, amount).converted(&ty.unqualified());
    if amount.ty().as_int().is_some() || is_finite_constant(&value) {
        return Ok(());
    }
    if value.free_vars().is_empty() {
        return Err(refused("is not finite"));
    }
    if !may_guard || !is_known_on_entry(&value) {
        return Err(refused("cannot be tested to be finite at the start of the function")
            .help("make it of parameters and constants, or give the step `trust=\"why it is finite\"`"));
    }
    program.assume(vec![Assumption::Test(CTest(Term::call(Term::var(&IS_FINITE), vec![value])))], place.id())
}

fn is_finite_constant(term: &Term) -> bool {
    Problem::new(term, &Scope::default(), &|_| false, false).is_ok_and(|problem| problem.is_constant())
}

fn is_known_on_entry(term: &Term) -> bool {
    is_speculable(term)
        && !term.free_vars().iter().any(|var| matches!(var.storage(), Storage::Local | Storage::Scratch))
}

/// The term with each constant replaced by its definition, where that is as unchanging as the constant.
fn from_entry(program: &Program, term: &Term) -> Term {
    term.rewrite(&mut |part| {
        let var = part.as_read()?;
        let id = declaration_of(program, var)?;
        let (declaration, scope) = (program.term(id).ok()?, scope_at(program, Position::After(id)).ok()?);
        let init = declaration.children().into_iter().next().filter(|init| !init.mentions(var))?;
        (scope.is_invariant(part) && scope.is_invariant(init))
            .then(|| from_entry(program, &init.duplicate()).converted(var.ty()))
    })
}
