//! Rewrites expressions into the forms that the guide's right-hand sides ask for.

use super::{Draft, Preparation, Prepared};
use crate::{
    explain::blame,
    sketch::{Item, Names, Pattern, all_items},
};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, UnOp};
use optitrust_kernel::{Options, Program};
use optitrust_rules::arith::{Op, Shape};
use optitrust_steps::{
    Call, Session,
    basic::scalars::rewrite_chain::{problem_at, recorded},
};
use std::sync::Arc;

/// How many temporaries, such as `x2 = x * x`, may be inlined to reveal a form.
const MOST_INLINED: usize = 8;

impl Prepared {
    /// This program with a statement rewritten for each of the guide's that matches nothing yet, where one can be.
    pub fn with_arithmetic(self: &Arc<Self>, guide: &[Item]) -> Result<Arc<Self>> {
        let mut prepared = self.clone();
        let items: Vec<(&Item, &Pattern)> =
            all_items(guide).filter_map(|item| Some((item, item.as_statement()?))).collect();
        for (position, &(item, pattern)) in items.iter().enumerate().filter(|(_, item)| has_formula(item.1)) {
            let (scope, names) = (prepared.scope.statements(prepared.session.program())?, &prepared.model.names);
            let candidates =
                scope.iter().flat_map(Term::descendants).filter(|term| value_for(pattern, term, names).is_some());
            let (fitting, others): (Vec<&Term>, Vec<&Term>) =
                candidates.partition(|term| pattern.fit(term, names).is_some());
            let number = all_items(&self.guide).position(|known| known.as_statement() == Some(pattern));
            let needed = items[..=position].iter().filter(|earlier| earlier.1 == pattern).count();
            let Some(number) = number.filter(|_| fitting.len() < needed) else { continue };

            let is_free =
                |term: &&Term| !items.iter().any(|other| has_formula(other.1) && other.1.fit(term, names).is_some());
            let others: Vec<&Term> = others.into_iter().filter(is_free).collect();
            let reshaped = others.iter().find_map(|term| prepared.after(Preparation::Reshape(term.id(), number)).ok());
            let Some(reshaped) = reshaped else {
                let relaxed = others.iter().find(|term| prepared.is_reached_if_relaxed(term.id(), pattern));
                let Some(statement) = relaxed else { continue };
                let error = Diagnostic::refused(format!("cannot reach `{}`: it would change the rounding", item.form))
                    .at(statement, "this has that form only as real numbers")
                    .help("allow real-number algebra with `--fp relaxed`");
                return Err(blame(error, item, "asked for here"));
            };
            prepared = reshaped;
        }
        Ok(prepared)
    }

    pub(super) fn reshape(&self, statement: NodeId, item: usize, draft: &mut Draft) -> Result<()> {
        let pattern = all_items(&self.guide).nth(item).and_then(Item::as_statement).ok_or_else(out_of_reach)?;
        reshape(&mut draft.session, statement, pattern, &draft.names)
    }

    fn is_reached_if_relaxed(&self, statement: NodeId, pattern: &Pattern) -> bool {
        let strict = self.session.program();
        let program = strict.with_options(Options { relaxed: true, ..strict.options().clone() });
        let was_strict = !strict.options().relaxed;
        was_strict && reshape(&mut Session::new(program), statement, pattern, &self.model.names).is_ok()
    }
}

fn out_of_reach() -> Diagnostic {
    Diagnostic::refused("the rules do not lead to that form")
}

fn reshape(session: &mut Session, statement: NodeId, pattern: &Pattern, names: &Names) -> Result<()> {
    for _ in 0..=MOST_INLINED {
        let program = session.program();
        let (value, wanted) = value_for(pattern, &program.term(statement)?, names).ok_or_else(out_of_reach)?;
        let problem = problem_at(program, value.id())?;
        if let Some(chain) = problem.reshape(&shape(&wanted, names), &program.options().rules) {
            return session.call(recorded(program, value.id(), &problem, &chain));
        }
        let temporary = temporary_in(program, &value, &wanted, names).ok_or_else(out_of_reach)?;
        session.call(Call::new("Variable.inline").arg(temporary))?;
    }
    Err(out_of_reach())
}

/// The declaration of an arithmetic temporary that the value reads and the pattern does not name.
fn temporary_in(program: &Program, value: &Term, pattern: &Pattern, names: &Names) -> Option<NodeId> {
    let (function, shape) = (program.function_around(value.id()).ok()?, shape(pattern, names));
    let is_temporary = |term: &&Term| match term.kind() {
        Kind::Let(var, Some(init)) => {
            var.ty().is_arithmetic()
                && matches!(init.kind(), Kind::Binary(..))
                && value.descendants().any(|part| part.as_read() == Some(var))
                && !shape.names(&Term::read(var))
                && init.descendants().any(|part| shape.names(part))
        }
        _ => false,
    };
    function.descendants().find(is_temporary).map(Term::id)
}

fn has_formula(pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Set(_, _, value) | Pattern::Return(Some(value)) if **value != Pattern::Any)
}

/// If the statement has the pattern's destination: its value, and the pattern for that value.
fn value_for(pattern: &Pattern, statement: &Term, names: &Names) -> Option<(Term, Pattern)> {
    let (actual_op, value) = match statement.kind() {
        Kind::Set { op, value, .. } => (*op, value),
        Kind::Let(_, Some(value)) | Kind::Return(Some(value)) => (None, value),
        _ => return None,
    };
    let wanted = match pattern {
        Pattern::Return(Some(wanted)) if matches!(statement.kind(), Kind::Return(_)) => (**wanted).clone(),
        _ if !pattern.has_target_of(statement, names) => return None,
        Pattern::Set(_, op, wanted) if *op == actual_op => (**wanted).clone(),
        Pattern::Set(place, Some(op), wanted) if actual_op.is_none() => {
            Pattern::Binary(*op, place.clone(), wanted.clone())
        }
        _ => return None,
    };
    Some((value.clone(), wanted))
}

fn shape<'a>(pattern: &'a Pattern, names: &'a Names) -> Shape<'a> {
    let operation = |op: Op, operands: &[&'a Pattern]| {
        Shape::Operation(op, operands.iter().map(|part| shape(part, names)).collect())
    };
    let operand = || Shape::Operand(Box::new(|term| pattern.matches(term, names)));
    match pattern {
        Pattern::Any => Shape::Any,
        Pattern::Literal(text) => {
            text.trim_end_matches(['f', 'F', 'l', 'L', 'u', 'U']).parse().map_or_else(|_| operand(), Shape::Number)
        }
        Pattern::Unary(UnOp::Neg, inner) => match shape(inner, names) {
            Shape::Number(value) => Shape::Number(-value),
            inner => Shape::Operation(Op::Neg, vec![inner]),
        },
        Pattern::Unary(UnOp::Not, inner) => operation(Op::Not, &[inner]),
        Pattern::Unary(UnOp::BitNot, inner) => operation(Op::BitNot, &[inner]),
        Pattern::Cast(_, inner) => shape(inner, names),
        Pattern::Binary(BinOp::And | BinOp::Or | BinOp::Comma, ..) => operand(),
        Pattern::Binary(op, left, right) => operation(Op::Binary(*op), &[left, right]),
        Pattern::Call(callee, arguments) => match &**callee {
            Pattern::Name(name) => operation(Op::Call(name.clone()), &arguments.iter().collect::<Vec<_>>()),
            _ => operand(),
        },
        _ => operand(),
    }
}
