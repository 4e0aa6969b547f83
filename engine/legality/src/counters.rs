//! Variables that a loop changes only by adding the same amounts in each iteration.

use crate::steady::Steady;
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{BinOp, Kind, Term, UnOp, Var};
use optitrust_kernel::{copying::mentions, motion::signed};

/// One addition to a counter.
pub struct Advance {
    /// Among the statements of an iteration.
    pub position: usize,
    pub term: Term,
    /// Signed, and the same in each iteration.
    pub amount: Term,
}

/// The operands of a statement's commas, as statements.
pub fn without_commas(statement: &Term) -> Vec<Term> {
    match statement.kind() {
        Kind::Binary(BinOp::Comma, left, right) if statement.directives().is_empty() => {
            let mut parts = [without_commas(left), without_commas(right)].concat();
            parts[0] = parts[0].with_notes(|notes| notes.clone_from(statement.notes()));
            parts
        }
        _ => vec![statement.clone()],
    }
}

/// What this very term adds to `var`.
fn amount(term: &Term, var: &Var) -> Option<Term> {
    let (op, value) = match term.kind() {
        Kind::Increment { place, down, .. } if place.as_var() == Some(var) => {
            return Some(Term::int(if *down { -1 } else { 1 }));
        }
        Kind::Set { place, op, value } if place.as_var() == Some(var) => match (op, value.kind()) {
            (Some(op), _) => (*op, value),
            (None, Kind::Binary(op, own, value)) if own.as_read() == Some(var) => (*op, value),
            _ => return None,
        },
        _ => return None,
    };
    // In any other type, the sum may wrap without an overflow.
    value.ty().as_int().filter(|int| int.bits <= 64)?;
    (var.ty().is_pointer() || var.ty().common(value.ty()).same_as(var.ty())).then_some(())?;
    match op {
        BinOp::Add => Some(signed(value)),
        BinOp::Sub => Some(match value.constant_value().filter(|constant| constant.abs() < 1 << 31) {
            Some(constant) => Term::int(-constant),
            None => Term::unary(UnOp::Neg, value.clone().cast(&optitrust_ast::Type::long())),
        }),
        _ => None,
    }
}

/// The part of a statement that adds to `var` each time that it runs, before or after the only other use of its value.
fn advance_in<'t>(statement: &'t Term, var: &Var) -> Option<&'t Term> {
    fn unconditional<'t>(term: &'t Term, var: &Var) -> Option<&'t Term> {
        match term.kind() {
            Kind::Increment { place, .. } if place.as_var() == Some(var) => Some(term),
            Kind::Conditional(..) | Kind::Binary(BinOp::And | BinOp::Or | BinOp::Comma, ..) => None,
            Kind::If(..) | Kind::For(_) | Kind::Repeat(_) | Kind::Seq(_) => None,
            _ => term.children().into_iter().find_map(|part| unconditional(part, var)),
        }
    }
    match amount(statement, var) {
        _ if !statement.directives().is_empty() => None,
        Some(_) => Some(statement),
        None => unconditional(statement, var).filter(|_| mentions(statement, var) == 1),
    }
}

/// How the statements of one iteration, all of which run, advance `var`. `None` if it is no such counter.
/// `index` is what the loop's header changes.
pub fn advances(statements: &[Term], var: &Var, index: Option<&Var>, variables: &Variables) -> Option<Vec<Advance>> {
    let block = Term::seq(statements.to_vec());
    let is_wide = var.ty().as_int().is_some_and(|int| (32..=64).contains(&int.bits));
    let is_cursor = var.ty().is_pointer() && var.ty().lengths().is_empty() && !var.ty().element()?.is_void();
    ((is_wide || is_cursor) && variables.is_register(var) && block.fixed_use_of(var).is_none()).then_some(())?;
    let steady = Steady::throughout(statements, index, variables);
    let advance = |(position, statement): (usize, &Term)| {
        let term = advance_in(statement, var)?.clone();
        let amount = amount(&term, var).filter(|amount| steady.holds(amount, &|_| false))?;
        Some(Advance { position, term, amount })
    };
    let writers = statements.iter().enumerate().filter(|(_, own)| Writes::of([*own]).vars.contains(var));
    writers.map(advance).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty() && block.free_vars().contains(var))
}
