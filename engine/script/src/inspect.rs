//! What a script can learn of a matched term.

use crate::values::TermValue;
use optitrust_ast::{Kind, Term, UnOp};
use optitrust_steps::target::kind_name;
use starlark::values::{Heap, Value};

/// A term as it was when it was matched. As a target, it stands for what has become of it since.
#[derive(Debug)]
pub struct Matched {
    pub term: Term,
    pub root: Term,
}

impl Matched {
    pub const ATTRIBUTES: [&str; 21] = [
        "kind",
        "text",
        "type",
        "line",
        "name",
        "op",
        "value",
        "marks",
        "parent",
        "children",
        "start",
        "stop",
        "step",
        "body",
        "statements",
        "lhs",
        "rhs",
        "cond",
        "then_",
        "else_",
        "args",
    ];

    /// An attribute that this kind of term lacks is `None`.
    pub fn attribute<'v>(&self, name: &str, heap: Heap<'v>) -> Option<Value<'v>> {
        let term = &self.term;
        let part = |part: &Term| heap.alloc(TermValue(Self { term: part.clone(), root: self.root.clone() }));
        let parts = |parts: Vec<&Term>| heap.alloc(parts.into_iter().map(part).collect::<Vec<_>>());
        let value = match (name, term.kind()) {
            ("kind", _) => Some(heap.alloc(kind_name(term))),
            ("text", _) => Some(heap.alloc(optitrust_c::show(term))),
            ("type", Kind::Let(var, _)) => Some(heap.alloc(optitrust_c::show_type(var.ty()))),
            ("type", _) => Some(heap.alloc(optitrust_c::show_type(term.ty()))),
            ("line", _) => term.nearest_span().map(|span| heap.alloc(span.line())),
            ("name", _) => name_of(term).map(|name| heap.alloc(name)),
            ("op", _) => operator(term).map(|symbol| heap.alloc(symbol)),
            ("value", Kind::Float(value)) => Some(heap.alloc(*value)),
            ("value", _) => {
                term.constant_value().and_then(|value| i64::try_from(value).ok()).map(|value| heap.alloc(value))
            }
            ("marks", _) => Some(heap.alloc(term.notes().marks.iter().map(|mark| &**mark).collect::<Vec<_>>())),
            ("parent", _) => self
                .root
                .path_to(term.id())
                .and_then(|path| path.split_last())
                .map(|(path, _)| part(self.root.at(&path))),
            ("children", _) => Some(parts(term.children())),
            ("start", Kind::For(header)) => Some(part(&header.start)),
            ("stop", Kind::For(header)) => Some(part(&header.stop)),
            ("step", Kind::For(header)) => Some(part(&header.step)),
            ("body", _) => body(term).map(part),
            ("statements", Kind::Seq(statements)) => Some(parts(statements.iter().collect())),
            ("statements", _) => body(term).map(|body| parts(body.children())),
            ("lhs", Kind::Set { .. } | Kind::Binary(..) | Kind::Increment { .. }) => Some(part(term.child(0))),
            ("rhs", Kind::Set { .. } | Kind::Binary(..)) => Some(part(term.child(1))),
            ("rhs", Kind::Let(_, init)) => init.as_ref().map(part),
            ("cond", Kind::Repeat(repeat)) => Some(part(&repeat.condition)),
            ("cond", Kind::If(condition, ..) | Kind::Conditional(condition, ..)) => Some(part(condition)),
            ("then_", Kind::If(_, yes, _) | Kind::Conditional(_, yes, _)) => Some(part(yes)),
            ("else_", Kind::If(.., no) | Kind::Conditional(.., no)) => Some(part(no)),
            ("args", Kind::Call(_, arguments)) => Some(parts(arguments.iter().collect())),
            _ if Self::ATTRIBUTES.contains(&name) => None,
            _ => return None,
        };
        Some(value.unwrap_or_else(Value::new_none))
    }
}

fn body(term: &Term) -> Option<&Term> {
    matches!(term.kind(), Kind::For(_) | Kind::Repeat(_) | Kind::Function(_)).then(|| term.children().pop())?
}

fn name_of(term: &Term) -> Option<&str> {
    Some(match term.kind() {
        Kind::For(header) => header.index.name(),
        Kind::Function(function) => function.var.name(),
        Kind::Let(var, _) => var.name(),
        Kind::TypeDef(definition) => &definition.name,
        Kind::Field(_, name) => name,
        Kind::Set { place, .. } | Kind::Increment { place, .. } | Kind::Call(place, _) => place.root_var()?.name(),
        _ => term.root_var()?.name(),
    })
}

fn operator(term: &Term) -> Option<String> {
    Some(match term.kind() {
        Kind::Binary(op, ..) => op.symbol().to_owned(),
        Kind::For(header) => header.comparison.symbol().to_owned(),
        Kind::Set { op, .. } => format!("{}=", op.map_or("", |op| op.symbol())),
        Kind::Increment { down, .. } => if *down { "--" } else { "++" }.to_owned(),
        Kind::Unary(op, _) => match op {
            UnOp::Plus => "+",
            UnOp::Neg => "-",
            UnOp::Not => "!",
            UnOp::BitNot => "~",
        }
        .to_owned(),
        _ => return None,
    })
}
