//! From terms to C. Whatever is as it was loaded is copied from the source; the rest is written in the file's style.

mod blocks;
mod cpp;
mod expressions;
mod file;
mod introduction;
mod measured;
mod pins;
mod reuse;
mod statements;
mod support;
mod tidy;
mod types;
mod writer;

pub use file::{Mode, print_file};
pub use reuse::EXACT;

use crate::{Unit, read::macros::Epoch};
use optitrust_ast::{Diagnostic, Kind, Span, Term, Type, Var};
use std::collections::{BTreeSet, HashMap};
use support::Support;
use writer::Writer;

/// The top-level item that is being printed.
#[derive(Default)]
struct Site {
    /// The item that stood here.
    span: Option<Span>,
    token: usize,
    epoch: Epoch,
    /// In C++, as `a::b::`.
    namespace: optitrust_ast::Name,
    /// The function's result is a reference.
    returns_reference: bool,
    /// The `#define` and `#undef` lines inside it that are still to be printed.
    definitions: Vec<Span>,
    /// The pins that stand after those `#define` lines.
    pins: Vec<String>,
    /// The new item's own variables.
    locals: Vec<Var>,
    /// The variables that a `sizeof` or `typeof` in it can no longer name.
    out_of_reach: Vec<Var>,
    /// Whether a type's spelling has the same meaning here.
    spellings: HashMap<String, Option<Type>>,
    /// The local `typedef` declarations in scope.
    typedefs: Vec<optitrust_ast::Name>,
    /// The offsets of the idle labels that are printed already.
    labels: BTreeSet<usize>,
    /// The offsets of the parts of conditionals that are printed already.
    conditional_parts: BTreeSet<usize>,
}

struct Printer<'a> {
    /// Without a unit there is no source to copy, and nothing will be compiled.
    unit: Option<&'a Unit>,
    site: Site,
    /// The source's globals that steps have removed or given another type.
    changed_globals: Vec<Var>,
    out: Writer,
    support: Support,
    /// The first thing that C cannot express here.
    problem: Option<Diagnostic>,
}

impl<'a> Printer<'a> {
    fn new(unit: Option<&'a Unit>) -> Self {
        let out = Writer::new(unit.map_or_else(Default::default, |unit| writer::Style::of(&unit.source.bytes)));
        Self { unit, site: Site::default(), changed_globals: vec![], out, support: Support::default(), problem: None }
    }

    fn write(&mut self, text: &str) {
        self.out.write(text.as_bytes());
    }

    /// What `print` writes, taken back out.
    fn capture(&mut self, print: impl FnOnce(&mut Self)) -> Vec<u8> {
        self.out.write(b"");
        let start = self.out.bytes.len();
        print(self);
        self.out.bytes.split_off(start)
    }

    fn text(&mut self, print: impl FnOnce(&mut Self)) -> String {
        String::from_utf8_lossy(&self.capture(print)).into_owned()
    }
}

/// A term as C, for messages.
pub fn show(term: &Term) -> String {
    let term = &crate::wrapping::implicit(term);
    Printer::new(None).text(|printer| match term.kind() {
        Kind::Function(_) | Kind::TypeDef(_) => printer.item(term),
        _ if statements::is_expression(term) => printer.expression(term),
        _ => printer.statement(term),
    })
}

/// A type as C, for messages.
pub fn show_type(ty: &Type) -> String {
    Printer::new(None).declarator(ty, "")
}
