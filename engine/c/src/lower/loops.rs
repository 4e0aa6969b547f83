//! Loops, and the many spellings of a counted one.

use super::{Lowerer, idioms};
use crate::Dialect;
use lang_c::ast::{DoWhileStatement, ForInitializer, ForStatement, WhileStatement};
use optitrust_ast::{BinOp, Jump, Kind, Loop, Repeat, Term, Type, UnOp, Var};
use std::ops::Range;

/// A constant start and an offset below this cannot wrap around together.
const LARGEST_OFFSET: i128 = 1 << 16;

fn nothing() -> Term {
    Term::seq(vec![])
}

impl Lowerer<'_> {
    pub(super) fn for_loop(&mut self, node: &ForStatement, tokens: &Range<usize>) -> Term {
        let init = match &node.initializer.node {
            ForInitializer::Expression(expression) => vec![self.value(expression)],
            ForInitializer::Declaration(declaration) => self.declaration(&declaration.node, &self.tokens(declaration)),
            ForInitializer::Empty | ForInitializer::StaticAssert(_) => vec![],
        };
        let condition = node.condition.as_ref().map_or_else(nothing, |condition| self.value(condition));
        let advance = node.step.as_ref().map_or_else(nothing, |step| self.value(step));
        let body = self.body(&node.statement);
        let repeat = Repeat { init: Term::seq(init), condition, advance, body, tests_first: true };
        if self.is_literal() {
            return Term::statement(Kind::Repeat(repeat));
        }
        let has_pragma = self.stream.pragmas.contains_key(&tokens.start);
        let dialect = &self.stream.dialect;
        if let Some(header) = idioms::counting_down(&repeat, dialect).filter(|_| !has_pragma) {
            return header.into();
        }
        if let Some((mut statements, header)) =
            idioms::with_several_initialisations(&repeat, dialect).filter(|_| !has_pragma)
        {
            statements.push(Term::from(header).with_span(self.span(tokens), false));
            return Term::seq(statements);
        }
        let term = counted(&repeat, dialect).map_or_else(|| Term::statement(Kind::Repeat(repeat)), Term::from);
        self.headed(term, tokens, &node.statement)
    }

    pub(super) fn while_loop(&mut self, node: &WhileStatement, tokens: &Range<usize>) -> Term {
        let (condition, body) = (self.value(&node.expression), self.body(&node.statement));
        let repeat = Repeat { init: nothing(), condition, advance: nothing(), body, tests_first: true };
        self.headed(Term::statement(Kind::Repeat(repeat)), tokens, &node.statement)
    }

    pub(super) fn do_loop(&mut self, node: &DoWhileStatement) -> Term {
        let (body, condition) = (self.body(&node.statement), self.value(&node.expression));
        // `do { ... } while (0)` is how a macro makes a block into a statement.
        let runs_once = condition.constant_value() == Some(0) && !self.is_literal();
        if runs_once && !body.may_leave_by(&[Jump::Break, Jump::Continue, Jump::Goto]) {
            return body;
        }
        Term::statement(Kind::Repeat(Repeat {
            init: nothing(),
            condition,
            advance: nothing(),
            body,
            tests_first: false,
        }))
    }
}

pub fn counted(repeat: &Repeat, dialect: &Dialect) -> Option<Loop> {
    let [init] = repeat.init.statements() else { return None };
    let (index, start, declares) = match init.kind() {
        Kind::Let(index, Some(start)) => (index, start, true),
        Kind::Set { place, op: None, value } => (place.as_var()?, value, false),
        _ => return None,
    };
    index.ty().as_int().filter(|int| int.bits > 1 && !index.ty().is_watched())?;
    let step = step(&repeat.advance, index)?;
    let first = start.constant_value().filter(|first| (0..LARGEST_OFFSET).contains(first));
    let first = first.filter(|_| step.constant_value() == Some(1));
    let (comparison, stop) =
        bound(&repeat.condition, index, dialect).or_else(|| clamped_bound(repeat, index, first?, declares, dialect))?;
    let is_plain =
        !stop.mentions(index) && !step.mentions(index) && !step.has_effects() && step.ty().as_int().is_some();
    let counting = Loop::counting(index, start.clone(), stop, vec![]);
    is_plain.then(|| Loop { declares, comparison, step, body: repeat.body.clone(), ..counting })
}

fn bound(condition: &Term, index: &Var, dialect: &Dialect) -> Option<(BinOp, Term)> {
    let Kind::Binary(op, left, right) = condition.kind() else { return None };
    let mirrored = match op {
        BinOp::Lt => BinOp::Gt,
        BinOp::Le => BinOp::Ge,
        BinOp::Gt => BinOp::Lt,
        BinOp::Ge => BinOp::Le,
        BinOp::Ne => BinOp::Ne,
        _ => return None,
    };
    let (op, counter, stop) = if left.mentions(index) { (*op, left, right) } else { (mirrored, right, left) };
    if counter.as_read() == Some(index) {
        return Some((op, stop.clone()));
    }
    // `i + 3 < n` is `i < (long)n - 3`, which cannot overflow when all are `int`s.
    let Kind::Binary(BinOp::Add, first, offset) = counter.kind() else { return None };
    let is_int = |term: &Term| term.ty().promoted().same_as(&Type::int());
    let is_offset = first.as_read() == Some(index) && is_int(counter) && is_int(stop) && !dialect.wraps;
    is_offset.then(|| (op, Term::binary(BinOp::Sub, stop.clone().cast(&Type::long()), offset.clone())))
}

/// `i + d < n` in any other type is `i < (n > d ? n - d : 0)`, if `i` rises by one from `first` and the sum cannot wrap:
/// `d` is a small number, or `i` is unsigned and starts at 0 and `d` stays as it is.
fn clamped_bound(
    repeat: &Repeat,
    index: &Var,
    first: i128,
    declares: bool,
    dialect: &Dialect,
) -> Option<(BinOp, Term)> {
    let Kind::Binary(BinOp::Lt, counter, stop) = repeat.condition.kind() else { return None };
    let Kind::Binary(BinOp::Add, left, right) = counter.kind() else { return None };
    let (own, offset) = if left.as_read() == Some(index) { (left, right) } else { (right, left) };
    let ty = index.ty().unqualified();
    let is_steady = |var: &Var| {
        let is_unsigned = ty.as_int().is_some_and(|int| !int.signed);
        first == 0
            && is_unsigned
            && var != index
            && var.ty().unqualified().same_as(&ty)
            && keeps(&repeat.body, var, false, dialect)
    };
    let is_plain = own.as_read() == Some(index)
        && (offset.constant_value().is_some_and(|offset| (0..LARGEST_OFFSET).contains(&offset))
            || offset.as_read().is_some_and(is_steady) && !offset.has_effects())
        && counter.ty().same_as(&ty)
        && stop.ty().as_int().is_some()
        && ty.common(stop.ty()).same_as(&ty)
        && !stop.has_effects()
        && keeps(&repeat.body, index, declares, dialect);
    let stop = stop.clone().converted(&ty);
    let is_above = Term::binary(BinOp::Gt, stop.duplicate(), offset.duplicate());
    is_plain
        .then(|| (BinOp::Lt, Term::conditional(is_above, Term::binary(BinOp::Sub, stop, offset.clone()), Term::int(0))))
}

/// Whether the code leaves an integer variable as it is. No pointer can reach one that `is_new`, unless the code makes it.
fn keeps(code: &Term, var: &Var, is_new: bool, dialect: &Dialect) -> bool {
    code.descendants().all(|part| match part.kind() {
        Kind::AddressOf(place) => place.as_var() != Some(var),
        Kind::Set { place, .. } | Kind::Increment { place, .. } => place
            .as_var()
            .map_or(is_new || place.ty().as_float().is_some() && !dialect.puns_types, |assigned| assigned != var),
        Kind::For(header) => header.index != *var,
        Kind::Call(..) => is_new,
        Kind::Opaque(opaque) => opaque.inert,
        _ => true,
    }) && var.is_automatic()
}

fn step(advance: &Term, index: &Var) -> Option<Term> {
    let is_index = |term: &Term| term.as_read() == Some(index);
    let (op, amount) = match advance.kind() {
        Kind::Increment { place, down, .. } if place.as_var() == Some(index) => {
            return Some(Term::int(if *down { -1 } else { 1 }));
        }
        Kind::Set { place, op, value } if place.as_var() == Some(index) => match (op, value.kind()) {
            (Some(op), _) => (*op, value),
            (None, Kind::Binary(op, left, right)) if is_index(left) => (*op, right),
            (None, Kind::Binary(BinOp::Add, left, right)) if is_index(right) => (BinOp::Add, left),
            _ => return None,
        },
        _ => return None,
    };
    let is_signed = |ty: &Type| ty.promoted().as_int().is_some_and(|int| int.signed);
    match (op, amount.constant_value()) {
        (BinOp::Add, _) => Some(amount.clone()),
        (BinOp::Sub, _) if is_signed(amount.ty()) => Some(Term::unary(UnOp::Neg, amount.clone())),
        (BinOp::Sub, Some(value @ ..0x8000_0000)) if !is_signed(index.ty()) => Some(Term::int(-value)),
        _ => None,
    }
}
