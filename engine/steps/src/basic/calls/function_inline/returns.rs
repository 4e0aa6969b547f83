//! A function's body without its `return` statements.

use optitrust_ast::{Kind, Term, Type, Var};
use optitrust_kernel::copying::needs_its_block;
use optitrust_legality::evaluation::{assigned, negated};

/// What a `return` becomes.
pub(super) struct Delivery<'a> {
    pub deliver: &'a dyn Fn(&Term) -> Vec<Term>,
    /// The name of the variable that says that the body has returned, where nesting cannot say it.
    pub flag: &'a str,
}

fn may_return(term: &Term) -> bool {
    term.descendants().any(|part| matches!(part.kind(), Kind::Return(_)))
}

pub(super) fn always_returns(statements: &[Term]) -> bool {
    statements.iter().any(|statement| match statement.kind() {
        Kind::If(_, yes, no) => always_returns(yes.statements()) && always_returns(no.statements()),
        Kind::Seq(inner) => always_returns(inner),
        kind => matches!(kind, Kind::Return(_)),
    })
}

/// The statements before the body's only `return`, which ends it; that `return`; and its value.
pub(super) fn only_result(body: &Term) -> Option<(&[Term], &Term, &Term)> {
    let (last, others) = body.statements().split_last()?;
    let Kind::Return(Some(value)) = last.kind() else { return None };
    (!others.iter().any(may_return)).then_some((others, last, value))
}

/// The result as a `ty`, if the statements only choose among `return`s.
pub(super) fn as_expression(statements: &[Term], ty: &Type) -> Option<Term> {
    let (first, rest) = statements.split_first()?;
    if first.notes().before.iter().chain(&first.notes().after).any(|note| note.bytes().starts_with(b"#")) {
        return None;
    }
    match first.kind() {
        Kind::Return(Some(value)) => Some(assigned(value, ty)),
        Kind::If(test, yes, no) if ty.is_arithmetic() => {
            let no = if no.statements().is_empty() { rest } else { no.statements() };
            let (yes, no) = (as_expression(yes.statements(), ty)?, as_expression(no, ty)?);
            Some(Term::conditional(test.clone(), yes, no).converted(ty))
        }
        _ => None,
    }
}

/// The statements, and whether they needed the flag.
pub(super) fn without_returns(body: &Term, delivery: &Delivery) -> (Vec<Term>, bool) {
    let lowering = Lowering { deliver: delivery.deliver, flag: Var::local(delivery.flag, Type::int()) };
    let mut statements = lowering.block(body.statements(), Exit::Last);
    let is_flagged = statements.iter().any(|statement| statement.mentions(&lowering.flag));
    if is_flagged {
        statements.insert(0, Term::declare(&lowering.flag, Some(Term::int(0))));
    }
    (statements, is_flagged)
}

/// What follows the statements.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    /// The end of the body.
    Last,
    /// Code that tests the flag.
    Flagged,
    /// The next iteration of a loop; and whether code after the loop tests the flag.
    InLoop { is_flagged: bool },
}

struct Lowering<'a> {
    deliver: &'a dyn Fn(&Term) -> Vec<Term>,
    flag: Var,
}

impl Lowering<'_> {
    fn block(&self, statements: &[Term], exit: Exit) -> Vec<Term> {
        let Some(position) = statements.iter().position(may_return) else { return statements.to_vec() };
        let (statement, rest) = (&statements[position], &statements[position + 1..]);
        let (has_returned, is_in_loop) = (|| Term::read(&self.flag), matches!(exit, Exit::InLoop { .. }));
        let leave = || Term::statement(Kind::Break);
        let mut lowered = statements[..position].to_vec();
        match statement.kind() {
            Kind::Return(value) => {
                let mut new = value.as_ref().map_or(vec![], self.deliver);
                let is_flagged = matches!(exit, Exit::Flagged | Exit::InLoop { is_flagged: true });
                new.extend(is_flagged.then(|| Term::var(&self.flag).set(Term::int(1))));
                new.extend(is_in_loop.then(leave));
                lowered.extend(with_comments_of(statement, new));
            }
            Kind::If(test, yes, no) if !is_in_loop && [yes, no].iter().any(|it| always_returns(it.statements())) => {
                let [yes, no] = [yes, no].map(|branch| {
                    let own = branch.statements();
                    let own = if own.iter().any(needs_its_block) { &[Term::seq(own.to_vec())] } else { own };
                    let rest = if always_returns(own) { &[] } else { rest };
                    branch.with_statements(self.block(&[own, rest].concat(), exit))
                });
                lowered.push(statement.with_kind(match yes.statements().is_empty() && yes.notes().after.is_empty() {
                    true => Kind::If(negated(test), no, yes),
                    false => Kind::If(test.clone(), yes, no),
                }));
            }
            kind => {
                let is_loop = matches!(kind, Kind::For(_) | Kind::Repeat(_));
                let is_flagged = exit != Exit::Last || !rest.is_empty();
                let inner = match (is_loop, is_in_loop) {
                    (true, _) => Exit::InLoop { is_flagged },
                    (false, true) => exit,
                    (false, false) if is_flagged => Exit::Flagged,
                    (false, false) => Exit::Last,
                };
                let lower = |block: &Term| block.with_statements(self.block(block.statements(), inner));
                lowered.push(match kind {
                    Kind::Seq(_) => lower(statement),
                    _ => statement.map_children(|part| if may_return(part) { lower(part) } else { part.clone() }),
                });
                let rest = self.block(rest, exit);
                if is_in_loop {
                    lowered.extend(is_loop.then(|| Term::branch(has_returned(), vec![leave()], vec![])));
                    lowered.extend(rest);
                } else if !rest.is_empty() {
                    lowered.push(Term::branch(negated(&has_returned()), rest, vec![]));
                }
            }
        }
        lowered
    }
}

fn with_comments_of(old: &Term, mut new: Vec<Term>) -> Vec<Term> {
    let notes = old.notes();
    let has_directive = notes.before.iter().chain(&notes.after).any(|note| note.bytes().starts_with(b"#"));
    if new.is_empty() && has_directive {
        new.push(Term::seq(vec![]));
    }
    if let Some(first) = new.first_mut() {
        *first = first.with_notes(|own| own.before = notes.before.clone());
    }
    if let Some(last) = new.last_mut() {
        *last = last.with_notes(|own| own.after = notes.after.clone());
    }
    new
}
