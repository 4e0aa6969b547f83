//! Terms in a few words, for messages and for scripts that inspect them.

use optitrust_ast::{Kind, Term};

/// The first line of `text`, cut to fit in a message.
pub fn abridged(text: &str) -> String {
    let line: String = text.trim_start().chars().take_while(|letter| !"\r\n".contains(*letter)).take(80).collect();
    if line.len() < text.trim().len() { format!("{} ...", line.trim_end()) } else { line }
}

/// The start of the term's C, and the line of the source that it came from.
pub fn describe(term: &Term) -> String {
    let shown = optitrust_c::show(term);
    let is_code = |line: &&str| !["#", "//", "/*"].iter().any(|start| line.trim_start().starts_with(start));
    let text = abridged(shown.lines().find(is_code).unwrap_or_default().trim_end_matches(['{', ' ']));
    match term.nearest_span() {
        Some(span) => format!("line {}: {text}", span.line()),
        None => format!("new code: {text}"),
    }
}

/// What scripts see as a term's `kind`.
pub fn kind_name(term: &Term) -> &'static str {
    match term.kind() {
        Kind::Int(_) => "int",
        Kind::Float(_) => "float",
        Kind::Var(_) => "var",
        Kind::Index(..) => "index",
        Kind::Field(..) => "field",
        Kind::Deref(_) => "deref",
        Kind::Get(_) => "read",
        Kind::AddressOf(_) => "address",
        Kind::Set { .. } | Kind::Increment { .. } => "write",
        Kind::Unary(..) => "unary",
        Kind::Binary(..) => "binary",
        Kind::Conditional(..) => "conditional",
        Kind::Cast(_) => "cast",
        Kind::Call(..) => "call",
        Kind::Aggregate(_) => "aggregate",
        Kind::SizeOf(_) => "sizeof",
        Kind::Let(..) => "declaration",
        Kind::Seq(_) => "block",
        Kind::If(..) => "if",
        Kind::For(_) => "for",
        Kind::Repeat(_) => "while",
        Kind::Break => "break",
        Kind::Continue => "continue",
        Kind::Return(_) => "return",
        Kind::Function(_) => "function",
        Kind::TypeDef(_) => "typedef",
        Kind::Opaque(_) => "opaque",
    }
}
