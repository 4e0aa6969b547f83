//! Whether a term has the shape of a pattern.

use super::Pattern;
use optitrust_ast::{BinOp, Kind, Name, Term, Var};

/// How well a statement fits a pattern; the better fit is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Such as `x += e` for `x = _`. It counts only if nothing fits better.
    Loose,
    Exact,
}

/// The names that variables answer to besides their own: the parameter for which an inlined call passed them, or the
/// scalar that is stored in them.
#[derive(Clone, Debug, Default)]
pub struct Names {
    aliases: Vec<(Name, Name)>,
}

impl Names {
    pub fn add(&mut self, alias: &Name, var: &Var) {
        self.aliases.push((alias.clone(), var.source_name().clone()));
    }

    pub fn means(&self, name: &str, var: &Var) -> bool {
        let source_name = var.source_name();
        &**source_name == name
            || var.name() == name
            || self.aliases.iter().any(|(alias, meant)| &**alias == name && meant == source_name)
    }
}

impl Pattern {
    pub fn fit(&self, statement: &Term, names: &Names) -> Option<Fit> {
        let exact = |matches: bool| matches.then_some(Fit::Exact);
        match (self, statement.kind()) {
            (Self::Set(place, op, value), _) => {
                let (actual_place, actual_op, actual_value) = assignment(statement)?;
                if !place.matches(&actual_place, names) {
                    return None;
                }
                match (*op, actual_op) {
                    (Some(op), None) => fit_update(place, op, value, &actual_place, &actual_value, names),
                    (None, Some(actual_op)) => {
                        let spelled_out = Term::binary(actual_op, actual_place.get(), actual_value);
                        let fit = if **value == Self::Any { Fit::Loose } else { Fit::Exact };
                        value.matches(&spelled_out, names).then_some(fit)
                    }
                    (op, actual_op) => exact(op == actual_op && value.matches(&actual_value, names)),
                }
            }
            (Self::Return(None), Kind::Return(None)) | (Self::Break, Kind::Break) => Some(Fit::Exact),
            (Self::Continue, Kind::Continue) => Some(Fit::Exact),
            (Self::Return(Some(value)), Kind::Return(Some(actual))) => exact(value.matches(actual, names)),
            (Self::Any, Kind::For(_)) => None,
            _ => exact(self.matches(statement, names)),
        }
    }

    /// Whether the statement assigns to what this pattern assigns to, whatever the values.
    pub fn has_target_of(&self, statement: &Term, names: &Names) -> bool {
        let (Self::Set(place, ..), Some((actual, ..))) = (self, assignment(statement)) else { return false };
        place.matches(&actual, names)
    }

    /// Matches an expression.
    pub fn matches(&self, term: &Term, names: &Names) -> bool {
        let same = |pattern: &Self, term: &Term| pattern.matches(term, names);
        let direct = match (self, term.kind()) {
            (Self::Any, _) => true,
            (Self::Name(name), _) => {
                let is_cell = term.is_place() || term.ty().is_pointer();
                is_spelled(term, name) || (is_cell && term.root_var().is_some_and(|var| names.means(name, var)))
            }
            (Self::Literal(text), Kind::Int(value)) => is_spelled(term, text) || number(text) == Some(*value as f64),
            (Self::Literal(text), Kind::Float(value)) => number(text).is_some_and(|own| own as f32 == *value as f32),
            (Self::Literal(text), _) => is_spelled(term, text),
            (Self::Index(base, index), Kind::Index(a, b)) => same(base, a) && same(index, b),
            (Self::Field(record, name), Kind::Field(a, actual)) => name == actual && same(record, a),
            // A field that is an array is any of its cells, too.
            (Self::Field(..), Kind::Index(inner, _) | Kind::Deref(inner)) => same(self, inner),
            (Self::Deref(pointer), Kind::Deref(a)) | (Self::AddressOf(pointer), Kind::AddressOf(a)) => same(pointer, a),
            (Self::Unary(op, operand), Kind::Unary(actual, a)) => op == actual && same(operand, a),
            (Self::Binary(op, left, right), Kind::Binary(actual, a, b)) => {
                op == actual && same(left, a) && same(right, b)
            }
            (Self::Conditional(condition, yes, no), Kind::Conditional(a, b, c)) => {
                same(condition, a) && same(yes, b) && same(no, c)
            }
            (Self::Cast(_, operand), Kind::Cast(a)) => same(operand, a),
            (Self::Call(callee, arguments), Kind::Call(a, actual)) if same(callee, a) => {
                arguments.len() == actual.len() && arguments.iter().zip(actual).all(|(pattern, a)| same(pattern, a))
            }
            (Self::Call(callee, arguments), _) => {
                let is_somewhere = |pattern| term.descendants().any(|part| same(pattern, part));
                matches!(&**callee, Self::Name(name) if is_macro_call(term, name)) && arguments.iter().all(is_somewhere)
            }
            (Self::Set(..), Kind::Set { .. } | Kind::Increment { .. }) => self.fit(term, names).is_some(),
            _ => false,
        };
        direct || matches!(term.kind(), Kind::Get(inner) | Kind::Cast(inner) if same(self, inner))
    }

    /// Whether the pattern holds a call of this function.
    pub fn calls(&self, function: &str) -> bool {
        match self {
            Self::Call(callee, _) if matches!(&**callee, Self::Name(name) if &**name == function) => true,
            Self::Call(_, arguments) => arguments.iter().any(|argument| argument.calls(function)),
            Self::Index(a, b) | Self::Binary(_, a, b) | Self::Set(a, _, b) => a.calls(function) || b.calls(function),
            Self::Conditional(a, b, c) => [a, b, c].iter().any(|part| part.calls(function)),
            Self::Field(a, _) | Self::Deref(a) | Self::AddressOf(a) | Self::Unary(_, a) | Self::Cast(_, a) => {
                a.calls(function)
            }
            Self::Return(value) => value.as_ref().is_some_and(|value| value.calls(function)),
            Self::Any | Self::Name(_) | Self::Literal(_) | Self::Break | Self::Continue => false,
        }
    }
}

/// The place, operator and value of an assignment, an increment or an initialised declaration.
fn assignment(statement: &Term) -> Option<(Term, Option<BinOp>, Term)> {
    match statement.kind() {
        Kind::Set { place, op, value } => Some((place.clone(), *op, value.clone())),
        Kind::Let(var, Some(value)) => Some((Term::var(var), None, value.clone())),
        Kind::Increment { place, down, .. } => {
            Some((place.clone(), Some(if *down { BinOp::Sub } else { BinOp::Add }), Term::int(1)))
        }
        _ => None,
    }
}

/// Fits `place op= value` to `actual_place = actual`.
fn fit_update(
    place: &Pattern,
    op: BinOp,
    value: &Pattern,
    actual_place: &Term,
    actual: &Term,
    names: &Names,
) -> Option<Fit> {
    let Kind::Binary(actual_op, left, right) = actual.kind() else { return None };
    let commutes = matches!(op, BinOp::Add | BinOp::Mul | BinOp::BitAnd | BinOp::BitOr | BinOp::BitXor);
    let orders = [(left, right), (right, left)].into_iter().take(1 + usize::from(commutes));
    let fits =
        orders.filter(|(old, added)| *actual_op == op && place.matches(old, names) && value.matches(added, names));
    let best =
        fits.map(|(old, _)| if old.same_as(&actual_place.clone().get()) { Fit::Exact } else { Fit::Loose }).max();
    // `x = x + a - b` updates `x` too.
    let further_left = || fit_update(place, op, value, actual_place, left, names).map(|_| Fit::Loose);
    best.or_else(|| (*value == Pattern::Any).then(further_left).flatten())
}

fn is_spelled(term: &Term, text: &str) -> bool {
    term.span().is_some_and(|span| span.bytes() == text.as_bytes())
}

fn is_macro_call(term: &Term, name: &str) -> bool {
    let rest = term.span().and_then(|span| span.bytes().strip_prefix(name.as_bytes()));
    rest.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"(") && rest.ends_with(b")"))
}

fn number(text: &str) -> Option<f64> {
    text.trim_end_matches(['f', 'F', 'l', 'L', 'u', 'U']).parse().ok()
}
