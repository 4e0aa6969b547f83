//! Decides when the source's bytes still spell a term, as they stand or with some parts replaced.

use super::{Printer, expressions::needs_parentheses, writer::Shift};
use crate::{
    layout::{Key, bytes},
    lower::Binding,
    read::stream::encloses,
};
use optitrust_ast::{Kind, Span, Term, Type, TypeKind, Var};
use std::sync::Arc;

/// The spelling of a declaration that stands only for a value of the same type, as one with `auto` or braces does.
pub const EXACT: &str = "=";

pub fn is_within(inner: &Span, outer: &Span) -> bool {
    Arc::ptr_eq(&inner.file, &outer.file) && encloses(&bytes(outer), &bytes(inner))
}

/// Whether the two types are written alike.
pub fn same_type(new: &Type, old: &Type) -> bool {
    new.qualifiers == old.qualifiers
        && match (new.kind(), old.kind()) {
            (TypeKind::Array(a, Some(m)), TypeKind::Array(b, Some(n))) => same_type(a, b) && is_unchanged(m, n),
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => same_type(a, b),
            (TypeKind::Record(a), TypeKind::Record(b)) if a.tag.is_some() => a.tag == b.tag,
            (TypeKind::Record(_), TypeKind::Record(_)) if new.spelling.is_some() => {
                new.spelling == old.spelling || new.same_as(old)
            }
            _ => new.same_as(old),
        }
}

fn same_declaration(new: &Var, old: &Var) -> bool {
    new == old || new.name() == old.name() && new.storage() == old.storage() && same_type(new.ty(), old.ty())
}

/// Whether the terms are written alike but for their parts. Names suffice, since every name means its variable.
pub fn same_head(new: &Term, old: &Term) -> bool {
    use Kind::*;
    let same_types = |first: usize| {
        let mut parts = new.children().into_iter().zip(old.children()).skip(first);
        parts.all(|(new, old)| new.ty().same_as(old.ty()))
    };
    let same_operator = match (new.kind(), old.kind()) {
        (Var(a), Var(b)) => a.name() == b.name() && a.is_reference() == b.is_reference(),
        (Let(a, _), Let(b, _)) => {
            same_declaration(a, b) && (old.spelling().is_none_or(|own| &**own != EXACT) || same_types(0))
        }
        // The types of the operands have chosen an overload.
        (Call(..), Call(chosen, _)) | (Conditional(..), Conditional(chosen, ..)) if chosen.span().is_none() => {
            same_types(1)
        }
        (Cast(_), Cast(_)) | (Aggregate(_), Aggregate(_)) => same_type(new.ty(), old.ty()),
        (SizeOf(a), SizeOf(b)) => same_type(a, b),
        (Int(_) | Float(_) | TypeDef(_), _) => new.same_as(old),
        (Field(_, a), Field(_, b)) => a == b,
        (Set { op: a, .. }, Set { op: b, .. }) => a == b,
        (Increment { down: a, postfix: b, .. }, Increment { down: c, postfix: d, .. }) => (a, b) == (c, d),
        (Unary(a, _), Unary(b, _)) => a == b,
        (Binary(a, ..), Binary(b, ..)) => a == b,
        (For(a), For(b)) => {
            (a.declares, a.comparison) == (b.declares, b.comparison)
                && same_declaration(&a.index, &b.index)
                && a.start.ty().same_as(b.start.ty())
        }
        (Repeat(a), Repeat(b)) => a.tests_first == b.tests_first,
        (Function(a), Function(b)) => {
            let same_params =
                a.params.len() == b.params.len() && a.params.iter().zip(&b.params).all(|(a, b)| same_declaration(a, b));
            a.is_static == b.is_static
                && same_params
                && a.var.name() == b.var.name()
                && same_type(&result(&a.var), &result(&b.var))
        }
        (Opaque(a), Opaque(b)) => a.text == b.text,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    // A step may ask for a macro's call by spelling it, or for its expansion by an empty spelling.
    let is_respelled = new.spelling().is_some_and(|text| text.is_empty() || text.ends_with(')'));
    same_operator && !is_respelled && new.children().len() == old.children().len()
}

pub fn result(function: &Var) -> Type {
    if let TypeKind::Function(signature) = function.ty().kind() { signature.result.clone() } else { Type::void() }
}

pub fn same_leading_notes(new: &Term, old: &Term) -> bool {
    new.notes().before == old.notes().before
        && new.directives().iter().map(|it| &it.text).eq(old.directives().iter().map(|it| &it.text))
}

/// Whether the terms are written alike, leaving aside what stands before and after them.
pub fn is_unchanged(new: &Term, old: &Term) -> bool {
    let same_part = |(new, old): (&Term, &Term)| {
        let has_pragma = new.as_loop().is_some_and(|header| header.mode != Default::default());
        !has_pragma && same_leading_notes(new, old) && new.notes().after == old.notes().after && is_unchanged(new, old)
    };
    let same_tail = !matches!(new.kind(), Kind::Seq(_)) || new.notes().after == old.notes().after;
    new.is(old) || same_head(new, old) && same_tail && new.children().into_iter().zip(old.children()).all(same_part)
}

/// An expression with bytes of its own inside a larger piece of the source.
struct Hole<'t> {
    span: &'t Span,
    new: &'t Term,
    old: &'t Term,
    needs_parentheses: bool,
    /// The user's parentheses round it have lost their purpose.
    has_stale_parentheses: bool,
}

/// Matches the terms down to the holes of `old`, which are what a macro's arguments and an operator's operands are.
fn find_holes<'t>(new: &'t Term, old: &'t Term, whole: &Span, holes: &mut Vec<Hole<'t>>) -> bool {
    let mut parts = new.children().into_iter().zip(old.children()).enumerate();
    // A counted loop may be written in a way that its parts do not show.
    new.as_loop().is_none()
        && same_head(new, old)
        && parts.all(|(position, (new_part, old_part))| {
            // A hole is filled with an expression, which a braced initialiser is not.
            if matches!(new.kind(), Kind::Let(..) | Kind::Aggregate(_))
                && matches!(new_part.kind(), Kind::Aggregate(_))
                && !is_unchanged(new_part, old_part)
            {
                return false;
            }
            let is_hole =
                |span: &&Span| old_part.is_verbatim() && *span != whole && super::statements::is_expression(old_part);
            let Some(span) = old_part.span().filter(is_hole) else {
                return same_leading_notes(new_part, old_part) && find_holes(new_part, old_part, whole, holes);
            };
            // The operands of `->` and of `index[array]` stand where only a postfix expression can.
            let is_postfix = matches!(new.kind(), Kind::Deref(_) | Kind::Index(..));
            let needs_parentheses = needs_parentheses(new, if is_postfix { 0 } else { position }, new_part)
                || is_postfix && super::expressions::is_prefixed(new_part)
                || matches!(new_part.kind(), Kind::Binary(optitrust_ast::BinOp::Comma, ..));
            let has_stale_parentheses =
                !needs_parentheses && super::expressions::needs_parentheses(old, position, old_part);
            holes.push(Hole { span, new: new_part, old: old_part, needs_parentheses, has_stale_parentheses });
            is_within(span, whole)
        })
}

impl Printer<'_> {
    pub(super) fn is_own(&self, span: &Span) -> bool {
        self.site.span.as_ref().is_some_and(|own| is_within(span, own))
    }

    /// Whether the macros in the bytes mean here what they meant there.
    pub(super) fn has_live_macros(&self, span: &Span) -> bool {
        let Some((unit, file)) = self.unit.and_then(|unit| Some((unit, unit.stream.file_named(span)?))) else {
            return false;
        };
        let mut macros = file.uses_in(&bytes(span)).iter().flat_map(|used| &used.macros);
        self.is_own(span) || macros.all(|definition| unit.stream.macros.is_live(definition, self.site.epoch))
    }

    pub(super) fn can_copy(&self, span: &Span) -> bool {
        let Some(unit) = self.unit.filter(|_| self.has_live_macros(span)) else { return false };
        let is_still_there = |var: &Var| {
            // A local of inlined code may be gone here, whatever other copies of that code declare.
            let is_in_scope =
                !var.is_automatic() || self.is_own(span) || var.span().is_some_and(|it| is_within(it, span));
            let mut namesakes = self.site.locals.iter().filter(|local| local.name() == var.name()).peekable();
            !self.changed_globals.contains(var)
                && !self.site.out_of_reach.contains(var)
                && is_in_scope
                && namesakes.peek().is_some() == var.is_automatic()
                && namesakes.all(|local| same_type(local.ty(), var.ty()))
        };
        let has_any = |keys: &std::collections::BTreeMap<Key, ()>| keys.range(Key::inside(span)).next().is_some();
        !has_any(&unit.layout.labels)
            && !has_any(&unit.layout.uncopied)
            && (self.is_own(span) || !has_any(&unit.layout.placed_names))
            && unit.layout.measured.range(Key::inside(span)).all(|(_, var)| is_still_there(var))
    }

    pub(super) fn copy(&mut self, span: &Span, shift: &Shift) {
        let is_foreign = self.unit.is_none_or(|unit| !Arc::ptr_eq(&unit.source, &span.file));
        self.out.copy(span.bytes(), shift, is_foreign);
        if let Some(file) = self.unit.and_then(|unit| unit.stream.file_named(span)).filter(|_| self.is_own(span)) {
            let parts = file.conditionals_in(&bytes(span)).flat_map(|conditional| conditional.parts());
            self.site
                .conditional_parts
                .extend(parts.filter(|part| encloses(&bytes(span), part)).map(|part| part.start));
        }
    }

    /// The literal, enumerator or macro that spells the term here.
    pub(super) fn spelling<'t>(&self, term: &'t Term) -> Option<&'t str> {
        let spelling = &**term.spelling().filter(|text| !text.is_empty())?;
        let is_name = spelling.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let Some(unit) = self.unit.filter(|_| is_name) else { return Some(spelling) };
        let is_valid = match (unit.stream.macros.at(spelling, self.site.epoch), unit.globals.scope.names.get(spelling))
        {
            _ if term.span().is_some_and(|span| self.is_own(span)) => true,
            (Some(_), _) if let Some(span) = term.span() => self.has_live_macros(span),
            // It comes from a script.
            (Some(_), _) => unit
                .fragment(spelling, crate::lower::Fragment::Expression, self.site.epoch, &[])
                .is_ok_and(|meant| meant.same_as(term)),
            (None, Some(Binding::Enumerator(value))) => {
                *value == term.constant_value() && unit.declares_before(spelling, self.site.token)
            }
            (None, Some(Binding::Constant(_, value))) => {
                Some(*value) == term.constant_value() && unit.declares_before(spelling, self.site.token)
            }
            _ => false,
        };
        is_valid.then_some(spelling)
    }

    /// The source of an expression with its changed parts replaced, and whether that brings its own parentheses.
    pub(super) fn respelled(&mut self, term: &Term) -> Option<(Vec<u8>, bool)> {
        let span = term.span()?;
        let Some(unit) = self.unit else {
            let is_plain = term.is_verbatim()
                && matches!(term.kind(), Kind::Index(..) | Kind::Call(..) | Kind::Opaque(_) | Kind::SizeOf(_));
            return (is_plain && !span.bytes().contains(&b'\n')).then(|| (span.bytes().into(), false));
        };
        let originals = unit.layout.expressions.get(&span.into()).filter(|_| self.can_copy(span))?;
        let old = originals.iter().rev().find(|old| same_head(term, old))?;
        Some((self.patched(term, old, span)?, unit.layout.enclosed.contains(&span.into())))
    }

    /// The bytes of `whole`, which spell `old`, made to spell `new`.
    pub(super) fn patched(&mut self, new: &Term, old: &Term, whole: &Span) -> Option<Vec<u8>> {
        let unit = self.unit?;
        let file = unit.stream.file_named(whole)?;
        let mut holes = vec![];
        if !is_unchanged(new, old) && !find_holes(new, old, whole, &mut holes) {
            return None;
        }
        holes.sort_by_key(|hole| (hole.span.start, hole.span.end));
        let copies_of = |span: &Span| {
            let copies = file.uses_in(&bytes(span)).iter().flat_map(|used| &used.argument_copies);
            let innermost = copies.clone().filter(|copy| encloses(copy, &bytes(span))).min_by_key(|copy| copy.len());
            copies.filter(|copy| Some(*copy) == innermost).count().max(1)
        };
        let groups: Vec<&[Hole]> = holes.chunk_by(|a, b| a.span == b.span).collect();
        if groups.windows(2).any(|pair| pair[0][0].span.end > pair[1][0].span.start) {
            return None;
        }
        let changed: Vec<&[Hole]> =
            groups.into_iter().filter(|copies| !copies.iter().all(|it| is_unchanged(it.new, it.old))).collect();
        let is_replaceable = |copies: &&[Hole]| {
            let Hole { span, new, has_stale_parentheses, .. } = copies[0];
            let alike = |other: &Hole| is_unchanged(&other.new.clone().get(), &new.clone().get());
            let is_ugly = has_stale_parentheses && file.uses_in(&bytes(span)).is_empty();
            copies.len() * copies_of(whole) == copies_of(span) && copies[1..].iter().all(alike) && !is_ugly
        };
        if !changed.iter().all(is_replaceable) {
            return None;
        }
        let shift = self.out.shift_for(whole);
        Some(self.capture(|this| {
            let mut start = whole.start;
            for copies in changed {
                let hole = &copies[0];
                this.copy(&file.span(start..hole.span.start), &shift);
                let is_exposed =
                    unit.layout.exposed.contains(&hole.span.into()) || unit.layout.enclosed.contains(&hole.span.into());
                let is_comma = matches!(hole.new.kind(), Kind::Binary(optitrust_ast::BinOp::Comma, ..));
                let text = this.capture(|this| {
                    this.operand(hole.new, is_comma || is_exposed && copies.iter().any(|it| it.needs_parentheses))
                });
                this.write_apart(&text);
                start = hole.span.end;
            }
            this.copy(&file.span(start..whole.end), &shift);
        }))
    }

    /// Writes text so that its first token does not run into the last one.
    pub(super) fn write_apart(&mut self, text: &[u8]) {
        let would_join = self.out.bytes.last().zip(text.first()).is_some_and(|(&last, &first)| {
            let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
            is_word(last) && is_word(first) || last == first && b"+-&".contains(&last) || (last, first) == (b'/', b'*')
        });
        self.write(if would_join { " " } else { "" });
        self.out.write(text);
    }
}
