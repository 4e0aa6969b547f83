//! The helper functions and vector types that rewritten code needs before it.

use super::Printer;
use crate::{PREFIX, Unit};
use optitrust_ast::{BinOp, Span, Type, fresh_name, words};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Support {
    /// The names in the rewritten items, which a new global must not share.
    pub taken: BTreeSet<String>,
    /// The stem and the name of each thing defined so far.
    names: Vec<(String, String)>,
    /// Lines that are still to be printed.
    pub pending: Vec<String>,
    /// Those that may name the user's types, and so stand in the item's own namespace.
    pub pending_here: Vec<String>,
}

impl Printer<'_> {
    fn supply(&mut self, stem: &str, define: impl Fn(&str) -> String) -> String {
        let Self { unit, support, site, .. } = self;
        // Messages and scripts use the plain names.
        let stem = &format!("{}{stem}", if unit.is_some() { PREFIX } else { "" });
        if let Some((_, name)) = support.names.iter().find(|(known, _)| known == stem) {
            return name.clone();
        }
        // The file may have it from an earlier run.
        let is_there = |(unit, item): (&Unit, &Span)| {
            let (text, earlier) = (define(stem), &unit.source.bytes[..item.start.min(unit.source.bytes.len())]);
            match text.starts_with('#') {
                true => {
                    unit.stream.macros.at(stem, site.epoch).is_some()
                        && String::from_utf8_lossy(earlier).contains(&text)
                }
                false => !unit.stream.macros.ever_defines(stem) && unit.has_item(&text, item.start),
            }
        };
        if !support.taken.contains(stem) && unit.zip(site.span.as_ref()).is_some_and(is_there) {
            return stem.clone();
        }
        let name =
            fresh_name(stem, |name| support.taken.contains(name) || unit.is_some_and(|unit| unit.is_name_taken(name)));
        support.taken.insert(name.clone());
        support.names.push((stem.clone(), name.clone()));
        support.pending.push(define(&name));
        name
    }

    /// The name of an attribute, in the spelling that no program may define if the file defines the plain one.
    pub(super) fn attribute(&self, name: &str) -> String {
        let is_macro = self.unit.is_some_and(|unit| unit.stream.macros.ever_defines(name));
        if is_macro { format!("__{name}__") } else { name.into() }
    }

    /// The attribute, to follow a declarator, that aligns it.
    pub(super) fn aligned(&self, bytes: impl std::fmt::Display) -> String {
        format!(" __attribute__(({}({bytes})))", self.attribute("aligned"))
    }

    pub(super) fn helper(&mut self, op: BinOp) -> String {
        let is_macro = |name: &str| self.unit.is_some_and(|unit| unit.stream.macros.ever_defines(name));
        let (a, b) = (fresh_name("a", is_macro), fresh_name("b", is_macro));
        let value = |a: &str, b: &str| match op {
            BinOp::Min => format!("{a} < {b} ? {a} : {b}"),
            BinOp::Max => format!("{a} > {b} ? {a} : {b}"),
            _ => format!("{a} / {b} - ({a} % {b} < 0)"),
        };
        let (unit, class) = (self.unit, self.unit.map_or("static inline", Unit::helper_class));
        self.supply(op.symbol(), |name| match unit.is_some_and(Unit::has_own_targets) {
            // A compiler inlines no function into one for fewer instructions.
            true => format!("#define {name}({a}, {b}) ({})", value(&format!("(long)({a})"), &format!("(long)({b})"))),
            false => format!("{class} long {name}(long {a}, long {b}) {{ return {}; }}", value(&a, &b)),
        })
    }

    /// What stands before a short loop, for the compiler to write it out. No tile has more iterations than the number.
    pub(super) fn unroll(&mut self) -> String {
        self.supply("unroll", |name| format!("#define {name} _Pragma(\"GCC unroll 1024\")"))
    }

    /// A name for the type, which may then stand at any address.
    pub(super) fn unaligned(&mut self, ty: &Type) -> String {
        let spelling = self.declarator(ty, "").replace('*', " pointer ");
        let stem = format!(
            "unaligned_{}",
            Vec::from_iter(words(&spelling).map(|word| word.trim_start_matches(PREFIX))).join("_")
        );
        let declaration = self.declarator(ty, "@");
        let aligned = self.aligned(1);
        let known = self.support.pending.len();
        let name = self.supply(&stem, |name| format!("typedef {}{aligned};", declaration.replace('@', name)));
        if self.is_cpp() {
            self.support.pending_here.extend(self.support.pending.split_off(known));
        }
        name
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
        let [vector_size, aligned, may_alias] =
            ["vector_size", "aligned", "may_alias"].map(|name| self.attribute(name));
        let attributes = format!("{vector_size}({bytes}), {aligned}({size}), {may_alias}");
        self.supply(&format!("{short}{lanes}"), |name| {
            format!("typedef {lane_name} {name} __attribute__(({attributes}));")
        })
    }
}
