//! The proof that only this file's own field accesses depend on how a structure is stored.

use super::{
    factors, is_null, library_call,
    retype::{holds, leads_to},
};
use optitrust_ast::{Diagnostic, Kind, Record, Result, Span, Term, Type, TypeKind, Var};
use optitrust_kernel::Program;
use std::sync::Arc;

/// Refuses to give a global or a field another meaning if code that stays as it is uses it: a function of a header, or
/// an inactive branch. One in a function that is rewritten gets pinned.
pub fn require_in_sight(program: &Program, name: &str, is_use: &dyn Fn(&Term) -> bool) -> Result<()> {
    let refusal = |place: &str| Diagnostic::refused(format!("`{name}` is used in {place}, which cannot be rewritten"));
    if let Some(user) =
        program.unit().foreign_definitions().into_iter().flat_map(Term::descendants).find(|term| is_use(term))
    {
        return Err(refusal("a header").at(user, "here").help("move the function into this file"));
    }
    let rewritten = program.functions().filter(|function| function.descendants().any(is_use));
    let rewritten: Vec<_> = rewritten.filter_map(Term::span).collect();
    let is_pinned = |inner: &Span| rewritten.iter().any(|outer| outer.start <= inner.start && inner.end <= outer.end);
    program.unit().inactive_uses_of(name).iter().find(|span| !is_pinned(span)).map_or(Ok(()), |span| {
        Err(refusal("an inactive branch").label(span, "here").help("make the branch active with `-D`, or remove it"))
    })
}

/// Refuses a structure that other files can see, or whose bytes are reached other than through its fields.
pub fn require_private(program: &Program, record: &Arc<Record>, name: &str) -> Result<()> {
    let mut type_names = vec![];
    for term in program.root().descendants() {
        if let Kind::TypeDef(definition) = term.kind()
            && leads_to(&definition.ty, record)
        {
            type_names.push(definition.name.to_string());
            type_names.extend(definition.ty.as_record().and_then(|record| Some(record.tag.as_ref()?.to_string())));
        }
    }
    let check = Check { program, record, name, type_names };
    for item in program.root().statements() {
        let declared = item.as_function().map(|function| &function.var).or(item.declared().first());
        if let Some(var) = declared.filter(|var| check.concerns(var.ty()) && !program.is_hidden(var)) {
            return Err(Diagnostic::refused(format!("`{name}` is public: other files can reach it through `{var}`"))
                .at(item, "declared here")
                .help(format!(
                    "make `{var}` static, or convert on entry and exit with `Struct.aos_to_soa(target, var=...)`"
                )));
        }
        let result = match declared.map(|var| var.ty().kind()) {
            Some(TypeKind::Function(signature)) => signature.result.clone(),
            _ => Type::void(),
        };
        check.term(item, &result)?;
    }
    Ok(())
}

struct Check<'a> {
    program: &'a Program,
    record: &'a Arc<Record>,
    name: &'a str,
    type_names: Vec<String>,
}

impl Check<'_> {
    fn concerns(&self, ty: &Type) -> bool {
        leads_to(ty, self.record)
    }

    fn escape(&self, how: &str, place: &Term) -> Diagnostic {
        Diagnostic::refused(format!("`{}` escapes through {how}", self.name))
            .at(place, "here")
            .help("reach the structure only through its fields, in functions of this file")
    }

    /// `result` is the type that the function returns.
    fn term(&self, term: &Term, result: &Type) -> Result<()> {
        let flows: Vec<(&Type, &Term)> = match term.kind() {
            Kind::Cast(value) if !term.ty().is_void() => vec![(term.ty(), value)],
            Kind::Let(var, Some(value)) => vec![(var.ty(), value)],
            Kind::Set { place, op: None, value } => vec![(place.ty(), value)],
            Kind::Return(Some(value)) => vec![(result, value)],
            Kind::Conditional(_, yes, no) => vec![(term.ty(), yes), (term.ty(), no)],
            Kind::Aggregate(members) => match term.ty().kind() {
                TypeKind::Record(record) => record.fields().iter().map(|field| &field.ty).zip(members).collect(),
                _ => term.ty().element().into_iter().cycle().zip(members).collect(),
            },
            Kind::Call(callee, arguments) => match self.whole_objects(term) {
                Some(others) => return others.into_iter().try_for_each(|other| self.term(other, result)),
                None => self.arguments(term, callee, arguments)?,
            },
            _ => vec![],
        };
        self.node(term)?;
        let mut allocations = vec![];
        for (ty, value) in flows {
            if let Some(counts) = self.allocation(ty, value) {
                counts.into_iter().try_for_each(|count| self.term(count, result))?;
                allocations.push(value.id());
            } else if (self.concerns(ty) || self.concerns(value.ty()))
                && !is_null(value)
                && !ty.decayed().same_as(&value.ty().decayed())
            {
                return Err(self.escape("a cast", if value.nearest_span().is_some() { value } else { term }));
            }
        }
        let mut rest = term.children().into_iter().filter(|child| !allocations.contains(&child.id()));
        rest.try_for_each(|child| self.term(child, result))
    }

    fn node(&self, term: &Term) -> Result<()> {
        let mut types = term.declared().iter().map(Var::ty).chain([term.ty()]);
        let is_union = |ty: &Type| ty.cell().as_record().is_some_and(|record| record.is_union) && self.concerns(ty);
        match term.kind() {
            _ if types.any(is_union) => Err(self.escape("a union", term)),
            Kind::SizeOf(ty) if holds(ty, self.record) => Err(self.escape("its size, other than to allocate it", term)),
            Kind::Opaque(opaque) if term.string_literal().is_none() => {
                let is_named = self.type_names.iter().any(|name| super::spells(term, name));
                let is_forward_declaration = opaque.inert
                    && term.ty().is_void()
                    && term.span().is_some_and(|span| !span.text().contains(['{', '(']));
                let is_used = self.concerns(term.ty())
                    || opaque.mentions.iter().chain(&opaque.declares).any(|var| self.concerns(var.ty()));
                if is_used || is_named && !is_forward_declaration {
                    Err(self.escape(opaque.what, term))
                } else {
                    Ok(())
                }
            }
            _ => Ok(()),
        }
    }

    fn arguments<'t>(&self, call: &Term, callee: &'t Term, arguments: &'t [Term]) -> Result<Vec<(&'t Type, &'t Term)>> {
        let params = match callee.ty().element().unwrap_or(callee.ty()).kind() {
            TypeKind::Function(signature) => &signature.params[..],
            _ => &[],
        };
        let is_unknown = callee.as_var().is_some_and(|function| self.program.function_named(function.name()).is_none());
        let unchecked = if is_unknown { arguments } else { arguments.get(params.len()..).unwrap_or_default() };
        if unchecked.iter().any(|argument| self.concerns(argument.without_casts().ty()))
            || is_unknown && self.concerns(call.ty())
        {
            return Err(self
                .escape(&format!("a call of `{}`, which this file does not define", optitrust_c::show(callee)), call));
        }
        Ok(params.iter().zip(arguments).collect())
    }

    /// If `value` allocates a whole number of what a `ty` points to, its other operands.
    fn allocation<'t>(&self, ty: &Type, value: &'t Term) -> Option<Vec<&'t Term>> {
        let cell = ty.element().filter(|_| self.concerns(ty) && !matches!(value.kind(), Kind::Cast(_)))?;
        match library_call(value, self.program)? {
            ("malloc" | "calloc" | "aligned_alloc", sizes) => counts(sizes, cell),
            ("realloc", [old, size]) if old.without_casts().ty().same_as(ty) => {
                Some([vec![old.without_casts()], counts(std::slice::from_ref(size), cell)?].concat())
            }
            _ => None,
        }
    }

    /// If the call frees, zeroes or copies whole objects, its other operands.
    fn whole_objects<'t>(&self, call: &'t Term) -> Option<Vec<&'t Term>> {
        let (name, [first, rest @ ..]) = library_call(call, self.program)? else { return None };
        let pointer = first.without_casts();
        let cell = pointer.ty().element().filter(|cell| self.concerns(cell))?;
        let others = match (name, rest) {
            ("free", []) => vec![],
            ("memset", [byte, _]) if is_null(byte) => counts(&rest[1..], cell)?,
            ("memcpy" | "memmove", [source, _]) if source.ty().decayed().same_as(&pointer.ty().decayed()) => {
                [vec![source], counts(&rest[1..], cell)?].concat()
            }
            _ => return None,
        };
        Some([vec![pointer], others].concat())
    }
}

/// The factors of the sizes, but for one `sizeof` of `cell` or of an array of them.
fn counts<'t>(sizes: &'t [Term], cell: &Type) -> Option<Vec<&'t Term>> {
    let mut factors: Vec<&Term> = sizes.iter().flat_map(factors).collect();
    factors.remove(factors.iter().position(
        |factor| matches!(super::uncast_size(factor).kind(), Kind::SizeOf(ty) if ty.cell().same_as(cell.cell())),
    )?);
    Some(factors)
}
