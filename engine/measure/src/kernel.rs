//! The function under test: its arguments, its result and the globals that it can reach.

use crate::layout::{Cells, Layout, Shape};
use optitrust_ast::{BinOp, Diagnostic, Kind, Result, Signature, Storage, Term, Type, TypeKind, Var};
use optitrust_c::Unit;
use std::{collections::BTreeSet, path::PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Argument,
    Result,
    Global,
    /// A global that starts with a value other than zero, which it keeps.
    Preset,
}

pub(crate) struct Object {
    pub var: Var,
    /// A global's name, with its namespace.
    pub place: Option<String>,
    pub origin: Origin,
    pub cells: Cells,
    /// An integer that multiplies something and bounds no loop, as the `ld` of `a[i * ld + j]`.
    pub is_stride: bool,
    /// For a pointer that only marks where another's cells end, that other argument.
    pub end_of: Option<usize>,
}

pub(crate) struct CppFunction {
    /// With its namespace.
    pub name: String,
    pub file: PathBuf,
    /// See [`Unit::takes_copies`].
    pub takes_copies: bool,
}

pub struct Kernel {
    pub(crate) name: String,
    pub(crate) cpp: Option<CppFunction>,
    pub(crate) layout: Layout,
    pub(crate) objects: Vec<Object>,
    /// What the contract's `__requires` asks of the arguments.
    pub(crate) requirements: Vec<Term>,
}

impl Kernel {
    /// The function `name` of `reference`, which each of `others` must define with the same type.
    pub fn new(reference: &Unit, others: &[&Unit], name: &str) -> Result<Self> {
        let (function, signature) = find(reference, name)?;
        let code = reachable(reference, function);
        let mut used: BTreeSet<_> = code.iter().flat_map(|term| term.free_vars()).collect();
        for other in others {
            let (theirs, their_signature) = find(other, name)?;
            if !is_compatible(signature, their_signature) {
                let (ours, others) = (&reference.source.name, &other.source.name);
                let error = Diagnostic::unusable(format!("`{name}` has different types in {ours} and {others}"));
                return Err([theirs, function].iter().filter_map(|f| f.span()).fold(error, |e, at| e.label(at, "")));
            }
            let their_vars = reachable(other, theirs).into_iter().flat_map(Term::free_vars);
            let their_globals = their_vars.filter(|var| is_global_data(other, var));
            used.extend(their_globals.filter_map(|var| reference.global(var.name()).cloned()));
        }
        let is_shared = |var: &Var| others.iter().all(|other| other.global(var.name()).is_some());
        let globals = used.into_iter().filter(|var| is_global_data(reference, var) && is_shared(var));

        let definition = reference.definition(function);
        let params = definition.and_then(Term::as_function).map(|function| function.params.clone());
        let numbered = signature.params.iter().zip(1..).map(|(ty, n)| Var::local(&format!("arg{n}"), ty.decayed()));
        let params = params.unwrap_or_else(|| numbered.collect());
        let result = (!signature.result.is_void()).then(|| Var::local("the result", signature.result.clone()));

        let strides = strides(&code);
        let mut layout = Layout::default();
        let origin = |var: &Var| if initialiser(reference, var).is_some() { Origin::Preset } else { Origin::Global };
        let objects = (params.iter().map(|var| (Origin::Argument, var.clone())))
            .chain(result.map(|var| (Origin::Result, var)))
            .chain(globals.map(|var| (origin(&var), var)))
            .map(|(origin, var)| {
                let place = matches!(origin, Origin::Global | Origin::Preset).then(|| reference.qualified(var.name()));
                let (cells, is_stride) =
                    (layout.describe(reference, var.ty(), place.clone()), strides.contains(var.name()));
                let end_of = end_of(&var, &params, &code);
                Object { var, place, origin, cells, is_stride, end_of }
            })
            .collect();
        let requirements = definition.map_or(vec![], |definition| requirements(reference, definition, &params));
        let cpp = reference.is_cpp().then(|| CppFunction {
            name: reference.qualified(name),
            file: reference.source.name.clone().into(),
            takes_copies: reference.takes_copies(name),
        });
        Ok(Self { name: name.into(), cpp, layout, objects, requirements })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn shape(&self, object: &Object) -> &Shape {
        &self.layout.types[object.cells.ty].shape
    }

    /// The only function that a file defines, leaving out `main`, or else the only one that is not `static`.
    pub fn only_function(unit: &Unit) -> Result<String> {
        let all: Vec<_> = functions(unit).filter(|function| function.var.name() != "main").collect();
        let exported: Vec<_> = all.iter().filter(|function| all.len() == 1 || !function.is_static).collect();
        match exported[..] {
            [only] => Ok(only.var.name().into()),
            _ => Err(Diagnostic::unusable("name the function with --function").help(listing(unit))),
        }
    }
}

fn functions(unit: &Unit) -> impl Iterator<Item = &optitrust_ast::Function> {
    unit.root.statements().iter().filter_map(Term::as_function)
}

fn listing(unit: &Unit) -> String {
    let names: Vec<_> = functions(unit).take(20).map(|function| format!("`{}`", function.var)).collect();
    format!("{} defines {}", unit.source.name, if names.is_empty() { "none".into() } else { names.join(", ") })
}

fn find<'a>(unit: &'a Unit, name: &str) -> Result<(&'a Var, &'a Signature)> {
    let defined = unit.global(name).filter(|var| unit.definition(var).is_some() || unit.why_opaque(name).is_some());
    match defined.map(|var| (var, var.ty().kind())) {
        Some((var, TypeKind::Function(signature))) => Ok((var, signature)),
        _ if let Some(reason) = unit.why_opaque(name) => Err(reason.clone()),
        _ => Err(Diagnostic::unusable(format!("{} has no function `{name}`", unit.source.name)).help(listing(unit))),
    }
}

/// Records of different files are never the same type, so they are told apart by their fields' names.
fn is_compatible(a: &Signature, b: &Signature) -> bool {
    fn matches(a: &Type, b: &Type) -> bool {
        match (a.kind(), b.kind()) {
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => matches(a.cell(), b.cell()),
            (TypeKind::Record(a), TypeKind::Record(b)) => {
                a.fields().iter().map(|field| &field.name).eq(b.fields().iter().map(|field| &field.name))
            }
            (TypeKind::Int(a), TypeKind::Int(b)) => a.bits == b.bits,
            (TypeKind::Function(a), TypeKind::Function(b)) => is_compatible(a, b),
            _ => a.same_as(b),
        }
    }
    let same_params = a.params.iter().zip(&b.params).all(|(a, b)| matches(&a.decayed(), &b.decayed()));
    let same_references = a.params.iter().zip(&b.params).all(|(a, b)| a.qualifiers.reference == b.qualifiers.reference);
    a.params.len() == b.params.len() && same_references && same_params && matches(&a.result, &b.result)
}

/// The definitions of the functions, and the initialisers of the globals, that a call can come to.
fn reachable<'a>(unit: &'a Unit, function: &Var) -> Vec<&'a Term> {
    let (mut seen, mut pending, mut code) = (BTreeSet::new(), vec![function.clone()], vec![]);
    while let Some(var) = pending.pop() {
        if !seen.insert(var.clone()) {
            continue;
        }
        let opaque = || unit.root.statements().iter().find(|item| is_opaque_definition(item, &var));
        let term = unit.definition(&var).or_else(|| initialiser(unit, &var)).or_else(opaque);
        pending.extend(term.iter().flat_map(|term| term.free_vars()));
        code.extend(term);
    }
    code
}

fn is_opaque_definition(item: &Term, function: &Var) -> bool {
    matches!(item.kind(), Kind::Opaque(opaque) if opaque.declares.contains(function))
}

/// `= 0`, `= NULL` and `= {0}` only stand in for data that the program sets later.
fn initialiser<'a>(unit: &'a Unit, global: &Var) -> Option<&'a Term> {
    let is_blank = |part: &Term| match part.kind() {
        Kind::Float(value) => *value == 0.0,
        kind => matches!(kind, Kind::Int(0) | Kind::Cast(_) | Kind::Aggregate(_)),
    };
    unit.root.statements().iter().find_map(|item| match item.kind() {
        Kind::Let(var, Some(value)) if var == global && !value.descendants().all(is_blank) => Some(value),
        _ => None,
    })
}

/// Whether `var` is the user's own, writable, and of a known size.
fn is_global_data(unit: &Unit, var: &Var) -> bool {
    matches!(var.storage(), Storage::Static | Storage::ThreadLocal)
        && unit.global(var.name()) == Some(var)
        && var.span().is_some_and(|span| unit.files().iter().any(|file| **file == span.file.name))
        && !(var.ty().qualifiers.constant || var.ty().cell().qualifiers.constant)
        && (initialiser(unit, var).is_some() || var.ty().dimensions().iter().all(Option::is_some))
}

/// By name, which usually survives a call.
fn strides(code: &[&Term]) -> BTreeSet<String> {
    let (mut factors, mut bounds) = (BTreeSet::new(), BTreeSet::new());
    let names = |term: &Term| term.free_vars().into_iter().map(|var| var.name().to_owned());
    for term in code.iter().flat_map(|term| term.descendants()) {
        match term.kind() {
            Kind::For(header) => bounds.extend([&header.start, &header.stop].into_iter().flat_map(names)),
            Kind::Repeat(repeat) => bounds.extend(names(&repeat.condition)),
            Kind::Binary(BinOp::Mul, ..) if term.ty().as_int().is_some() => factors.extend(names(term)),
            Kind::Set { place, value, .. } if place.ty().is_pointer() => factors.extend(names(value)),
            _ => {}
        }
    }
    &factors - &bounds
}

/// The nearest earlier pointer of the same type, if `pointer` is only compared with and subtracted from pointers.
fn end_of(pointer: &Var, params: &[Var], code: &[&Term]) -> Option<usize> {
    let (position, cell) = (params.iter().position(|param| param == pointer)?, pointer.ty().element()?);
    let terms = || code.iter().flat_map(|term| term.descendants());
    let as_bound = terms().filter(|term| match term.kind() {
        Kind::Binary(op, a, b) if op.is_comparison() || *op == BinOp::Sub => {
            [a, b].iter().all(|side| side.root_var().is_some() && side.ty().is_pointer())
                && [a, b].iter().any(|side| side.root_var() == Some(pointer))
        }
        _ => false,
    });
    let uses = terms().filter(|term| term.named().contains(pointer)).count();
    let is_start = |param: &Var| param.ty().element().is_some_and(|other| other.same_as(cell));
    params[..position].iter().rposition(is_start).filter(|_| uses > 0 && as_bound.count() == uses)
}

/// The formulas of `__requires` that are C conditions on the arguments.
fn requirements(unit: &Unit, definition: &Term, params: &[Var]) -> Vec<Term> {
    let text = definition.span().map(|span| span.text()).unwrap_or_default();
    let clauses = text.split("__requires").skip(1).filter_map(|rest| rest.split('"').nth(1));
    let formulas = clauses.flat_map(|clause| clause.split(','));
    formulas.filter_map(|formula| unit.parse_snippet(formula, params).ok()).collect()
}
