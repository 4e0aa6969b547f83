//! Constructs that the calculus lacks but can say in another way. Untouched, they still print as the user wrote them.

use super::{Lowerer, blocks::Block, loops::counted};
use crate::Dialect;
use lang_c::{
    ast::{BlockItem, Label, Statement, SwitchStatement},
    span::Node,
};
use optitrust_ast::{BinOp, Form, Jump, Kind, Loop, Repeat, Term, Type, Var};

/// The most terms that writing out a statement expression's variables may make.
const MAX_SUBSTITUTED_TERMS: usize = 500;

fn reads_only(term: &Term, var: &Var) -> bool {
    let count = |holds: &dyn Fn(&Term) -> bool| term.descendants().filter(|part| holds(part)).count();
    count(&|part| part.named().contains(var)) == count(&|part| part.as_read() == Some(var))
}

/// The variable that a statement sets, and its value.
fn initialisation(term: &Term) -> Option<(&Var, &Term)> {
    match term.kind() {
        Kind::Let(var, Some(value)) if var.is_automatic() => Some((var, value)),
        Kind::Set { place, op: None, value } => Some((place.as_var()?, value)),
        _ => None,
    }
}

fn comma_operands(term: &Term) -> Vec<Term> {
    let Kind::Binary(BinOp::Comma, left, right) = term.kind() else { return vec![term.clone()] };
    [comma_operands(left), comma_operands(right)].concat()
}

/// `for (int i = 0, n = length; ...)` is a block that sets `n` before a counted loop.
pub fn with_several_initialisations(repeat: &Repeat, dialect: &Dialect) -> Option<(Vec<Term>, Loop)> {
    let parts: Vec<Term> = repeat.init.statements().iter().flat_map(comma_operands).collect();
    (0..parts.len()).filter(|_| parts.len() > 1).find_map(|position| {
        let header = counted(&Repeat { init: Term::seq(vec![parts[position].clone()]), ..repeat.clone() }, dialect)?;
        let commutes = |later: &Term| {
            let is_apart = |(var, value): (&Var, &Term)| {
                var.is_automatic() && !header.start.mentions(var) && !value.has_effects() && is_local(value)
            };
            !later.mentions(&header.index) && initialisation(later).is_some_and(is_apart)
        };
        // With a declared index, or no access through a pointer, names alone tell what is read.
        let can_move =
            !header.start.has_effects() && is_local(&header.start) && parts[position + 1..].iter().all(commutes);
        let all_declare = parts[position + 1..]
            .iter()
            .all(|later| matches!(later.kind(), Kind::Let(..)) && !later.mentions(&header.index));
        let is_constant = header.start.constant_value().is_some();
        (position + 1 == parts.len() || can_move || all_declare && is_constant)
            .then(|| ([&parts[..position], &parts[position + 1..]].concat(), header))
    })
}

fn is_local(value: &Term) -> bool {
    value.descendants().all(|part| !matches!(part.kind(), Kind::Deref(_) | Kind::Index(..)))
}

/// `for (i = n; i-- > 0;)` and `for (i = n; --i >= 0;)`.
pub fn counting_down(repeat: &Repeat, dialect: &Dialect) -> Option<Loop> {
    let ([init], []) = (repeat.init.statements(), repeat.advance.statements()) else { return None };
    let (index, start) = initialisation(init)?;
    let (comparison, counter) = match repeat.condition.kind() {
        Kind::Binary(op, counter, zero) if zero.constant_value() == Some(0) && zero.ty().same_as(&Type::int()) => {
            (*op, counter)
        }
        _ => (BinOp::Ne, &repeat.condition),
    };
    let Kind::Increment { place, down: true, postfix } = counter.kind() else { return None };
    let int = index
        .ty()
        .as_int()
        .filter(|int| int.bits >= 32 && place.as_var() == Some(index) && !Term::read(index).has_effects())?;
    let declares = matches!(init.kind(), Kind::Let(..));
    let less_one = |term: Term| Term::binary(BinOp::Sub, term, Term::int(1));
    let (start, comparison, body) = match (int.signed, postfix, comparison) {
        // One less than the least value would wrap round to the largest.
        (true, true, _) if dialect.wraps => return None,
        (true, true, BinOp::Gt) | (true, false, BinOp::Ge) => {
            (less_one(start.clone().converted(index.ty())), BinOp::Ge, repeat.body.clone())
        }
        // An unsigned index cannot stop below zero, so it stays one above the source's.
        (false, true, BinOp::Gt | BinOp::Ne) if declares && reads_only(&repeat.body, index) => {
            let has_pragmas = repeat.body.descendants().any(|part| !part.directives().is_empty());
            (
                start.clone(),
                BinOp::Gt,
                (!has_pragmas).then(|| repeat.body.substitute(index, &less_one(Term::read(index))))?,
            )
        }
        _ => return None,
    };
    Some(Loop { declares, comparison, step: Term::int(-1), body, ..Loop::counting(index, start, Term::int(0), vec![]) })
}

/// `i = 0; while (i < n) { ...; i++; }`, and the same with `for (; i < n; i++)`. The loop sets its start once more.
pub fn counted_after(previous: &Term, statement: &Term, dialect: &Dialect) -> Option<Term> {
    let Kind::Repeat(repeat @ Repeat { tests_first: true, .. }) = statement.kind() else { return None };
    let (index, start) =
        initialisation(previous).filter(|_| repeat.init.statements().is_empty() && previous.directives().is_empty())?;
    if start.has_effects() || start.mentions(index) || !is_local(start) {
        return None;
    }
    let init = Term::seq(vec![Term::var(index).set(start.duplicate())]);
    let mut repeat = Repeat { init, ..repeat.clone() };
    if repeat.advance.statements().is_empty() {
        let (advance, rest) = repeat.body.statements().split_last()?;
        let names_local = rest.iter().flat_map(Term::declared).any(|local| advance.mentions(local));
        let has_plain_notes = advance.notes().before.is_empty()
            && advance.directives().is_empty()
            && advance.notes().after.iter().all(|it| it.bytes().starts_with(b"/"));
        if names_local || !has_plain_notes || repeat.body.may_leave_by(&[Jump::Continue]) || repeat.body.has_labels() {
            return None;
        }
        let body = repeat
            .body
            .with_statements(rest.to_vec())
            .with_notes(|notes| drop(notes.after.splice(..0, advance.notes().after.clone())));
        (repeat.advance, repeat.body) = (advance.clone(), body);
    }
    Some(statement.with_kind(Kind::For(counted(&repeat, dialect)?)))
}

impl Lowerer<'_> {
    /// A `switch` on a plain value, in which no case falls through, is a chain of `if`s.
    pub(super) fn switch(&mut self, node: &SwitchStatement) -> Option<Term> {
        let Statement::Compound(items) = &node.statement.node else { return None };
        let subject = self.value(&node.expression);
        let int = subject.ty().promoted().as_int().filter(|_| !subject.has_effects())?;
        // For each case, its tests, or none for `default`.
        let mut cases: Vec<(Option<Vec<Term>>, Block)> = vec![];
        for item in items {
            let BlockItem::Statement(statement) = &item.node else { return None };
            let (mut statement, mut tests, mut is_default) = (statement, vec![], false);
            while let Statement::Labeled(labelled) = &statement.node {
                match &labelled.node.label.node {
                    Label::Case(value) => {
                        let value = Some(self.value(value))
                            .filter(|value| value.constant_value().is_some_and(|it| int.holds(it)))?;
                        tests.push(Term::binary(BinOp::Eq, subject.duplicate(), value));
                    }
                    Label::Default => is_default = true,
                    Label::Identifier(_) | Label::CaseRange(_) => return None,
                }
                statement = &labelled.node.statement;
            }
            let tokens = self.statement_tokens(statement);
            if is_default || !tests.is_empty() {
                cases.push(((!is_default).then_some(tests), Block::after(tokens.start - 1)));
            }
            let terms = self.statement(statement).into_iter().collect();
            self.append(&mut cases.last_mut()?.1, terms, tokens);
        }
        let (mut tested, mut otherwise, count) = (vec![], vec![], cases.len());
        for (position, (tests, block)) in cases.into_iter().enumerate() {
            let body = without_break(self.finish(block), position + 1 == count)?;
            match tests {
                Some(tests) => tested.push((Term::fold(BinOp::Or, tests)?, body)),
                None => otherwise = body,
            }
        }
        let has_tests = !tested.is_empty();
        let mut chain = tested.into_iter().rev().fold(otherwise, |no, (test, yes)| vec![Term::branch(test, yes, no)]);
        chain.pop().filter(|_| has_tests)
    }

    /// A statement expression that only names values, as careful `MAX` macros do, or that is glibc's `assert`.
    pub(super) fn statement_expression(&mut self, block: &Node<Statement>) -> Option<Term> {
        let Statement::Compound(items) = &block.node else { return None };
        let statements: Vec<Term> = self.scoped(|this| items.iter().flat_map(|item| this.block_item(item)).collect());
        let (last, declarations) = statements.split_last()?;
        if let (Kind::If(condition, yes, no), []) = (last.kind(), declarations) {
            let ([], [failure]) = (yes.statements(), no.statements()) else { return None };
            let failure = matches!(failure.kind(), Kind::Call(..)).then(|| failure.clone().converted(&Type::void()))?;
            return Some(Term::conditional(condition.clone(), Term::int(0).cast(&Type::void()), failure));
        }
        let ends_in_value =
            matches!(&items.last()?.node, BlockItem::Statement(Node { node: Statement::Expression(Some(_)), .. }));
        let mut value = Some(last.clone()).filter(|last| ends_in_value && !last.has_effects())?;
        for declaration in declarations.iter().rev() {
            let (var, init) = initialisation(declaration).filter(|_| matches!(declaration.kind(), Kind::Let(..)))?;
            let is_plain =
                var.ty().is_arithmetic() && !init.has_effects() && !init.mentions(var) && reads_only(&value, var);
            value = is_plain.then(|| value.substitute(var, &init.clone().converted(var.ty())))?;
            value.descendants().nth(MAX_SUBSTITUTED_TERMS).is_none().then_some(())?;
        }
        Some(value)
    }
}

/// The statements of a case, if it leaves the `switch` at its end and nowhere else.
fn without_break(mut statements: Vec<Term>, is_last: bool) -> Option<Vec<Term>> {
    match statements.pop() {
        Some(last) if matches!(last.kind(), Kind::Break) => {}
        Some(last) if matches!(last.kind(), Kind::Seq(_)) && last.directives().is_empty() => {
            statements.push(last.with_statements(without_break(last.statements().to_vec(), is_last)?));
        }
        Some(last) if is_last || matches!(last.kind(), Kind::Return(_) | Kind::Continue) => statements.push(last),
        None if is_last => {}
        _ => return None,
    }
    let is_label = |term: &Term| matches!(term.kind(), Kind::Opaque(it) if it.form == Form::Labelled);
    let is_tangled =
        |term: &Term| term.may_leave_by(&[Jump::Break]) || term.has_labels() || term.descendants().any(is_label);
    (!statements.iter().any(is_tangled)).then_some(statements)
}
