//! The helper functions and vector types that rewritten code needs before it.

use super::Printer;
use optitrust_ast::{BinOp, Type, fresh_name, words};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Support {
    /// The names in the rewritten items, which a new global must not share.
    pub taken: BTreeSet<String>,
    /// The stem and the name of each thing defined so far.
    names: Vec<(String, String)>,
    /// Lines that are still to be printed.
    pub pending: Vec<String>,
}

impl Printer<'_> {
    fn supply(&mut self, stem: &str, define: impl FnOnce(&str) -> String) -> String {
        let Self { unit, support, .. } = self;
        if let Some((_, name)) = support.names.iter().find(|(known, _)| known == stem) {
            return name.clone();
        }
        let name =
            fresh_name(stem, |name| support.taken.contains(name) || unit.is_some_and(|unit| unit.is_name_taken(name)));
        support.taken.insert(name.clone());
        support.names.push((stem.into(), name.clone()));
        support.pending.push(define(&name));
        name
    }

    pub(super) fn helper(&mut self, op: BinOp) -> String {
        let is_macro = |name: &str| self.unit.is_some_and(|unit| unit.stream.macros.ever_defines(name));
        let (a, b) = (fresh_name("a", is_macro), fresh_name("b", is_macro));
        let value = match op {
            BinOp::Min => format!("{a} < {b} ? {a} : {b}"),
            BinOp::Max => format!("{a} > {b} ? {a} : {b}"),
            _ => format!("{a} / {b} - ({a} % {b} < 0)"),
        };
        let inline = if self.unit.is_some_and(|unit| unit.standard() < 199901) { "__inline__" } else { "inline" };
        self.supply(op.symbol(), |name| {
            format!("static {inline} long {name}(long {a}, long {b}) {{ return {value}; }}")
        })
    }

    /// A name for the type, which may then stand at any address.
    pub(super) fn unaligned(&mut self, ty: &Type) -> String {
        let spelling = self.declarator(ty, "").replace('*', " pointer ");
        let stem = format!("unaligned_{}", Vec::from_iter(words(&spelling)).join("_"));
        let declaration = self.declarator(ty, "@");
        self.supply(&stem, |name| format!("typedef {} __attribute__((aligned(1)));", declaration.replace('@', name)))
    }

    /// The type may stand at any address of a lane, and may alias its lanes.
    pub(super) fn vector(&mut self, lane: &Type, lanes: usize) -> String {
        let plain: Type = lane.kind().clone().into();
        let (lane_name, size) = (self.declarator(&plain, ""), plain.size().unwrap_or(1));
        let short = if lane_name == "unsigned" {
            "uint".into()
        } else {
            lane_name.replace("unsigned ", "u").replace("signed ", "s").replace(' ', "")
        };
        let bytes = size * lanes as i128;
        let attributes = format!("vector_size({bytes}), aligned({size}), may_alias");
        self.supply(&format!("{short}{lanes}"), |name| {
            format!("typedef {lane_name} {name} __attribute__(({attributes}));")
        })
    }
}
