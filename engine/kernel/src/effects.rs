//! What code may do, judged by its syntax alone, for the questions that need no subscripts.

use crate::Program;
use optitrust_analysis::{Variables, is_pure_function, owner};
use optitrust_ast::{Directive, Kind, Storage, Term, Var};
use std::collections::BTreeSet;

/// Memory is all but the variables that only their names can reach.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub reads_memory: bool,
    /// It stores into memory, does I/O or runs unknown code.
    pub writes_memory: bool,
    /// It has an assignment of its own, outside the functions that it calls.
    pub assigns: bool,
    /// Each run may make a new object that outlives the expression.
    pub allocates: bool,
}

impl Effects {
    /// `variables` are those of the function that holds `term`.
    pub fn of(program: &Program, variables: &Variables, term: &Term) -> Self {
        let mut effects = Self::default();
        effects.add(program, variables, term, &mut BTreeSet::new());
        let assigns = |part: &Term| matches!(part.kind(), Kind::Set { .. } | Kind::Increment { .. });
        Self { assigns: term.descendants().any(assigns), ..effects }
    }

    /// Whether running the code once more, or not at all, changes nothing.
    pub fn is_pure(self) -> bool {
        !(self.writes_memory || self.assigns || self.allocates)
    }

    fn add(&mut self, program: &Program, variables: &Variables, term: &Term, seen: &mut BTreeSet<Var>) {
        let is_fixed = |var: &Var| variables.is_private(var) || var.ty().cell().qualifiers.constant;
        for part in term.descendants() {
            self.writes_memory |= part.directives().iter().any(Directive::synchronises);
            match part.kind() {
                Kind::Get(place) => {
                    self.reads_memory |= !owner(place).is_some_and(is_fixed);
                    self.writes_memory |= place.ty().is_watched();
                }
                Kind::Set { place, .. } | Kind::Increment { place, .. } => {
                    self.writes_memory |= place.ty().is_watched() || !owner(place).is_some_and(is_fixed);
                }
                Kind::For(header) => self.writes_memory |= !is_fixed(&header.index),
                Kind::Opaque(opaque) => self.writes_memory |= !opaque.inert,
                Kind::AddressOf(object) => self.allocates |= matches!(object.kind(), Kind::Aggregate(_)),
                Kind::Cast(_) | Kind::Let(..) | Kind::Function(_) => {
                    let cast = matches!(part.kind(), Kind::Cast(_)).then(|| part.ty());
                    let lengths = part.declared().iter().map(Var::ty).chain(cast).flat_map(|ty| ty.lengths());
                    lengths.for_each(|length| self.add(program, variables, length, seen))
                }
                Kind::Call(callee, _) => self.add_call(program, callee, seen),
                _ => {}
            }
        }
    }

    fn add_call(&mut self, program: &Program, callee: &Term, seen: &mut BTreeSet<Var>) {
        let function = callee.as_var().filter(|var| var.storage() == Storage::Function);
        let is_library = |var: &Var| program.unit.is_library(var) || var.name().starts_with("__builtin_");
        match (function, function.and_then(|var| program.definition(var))) {
            (Some(var), _) if !seen.insert(var.clone()) => {}
            (_, Some(definition)) if definition.as_function().is_some() => {
                self.add(program, &Variables::of(&definition), &definition, seen);
            }
            (Some(var), _) if is_library(var) && is_pure_function(var.name()) || program.is_pure_function(var) => {}
            _ => (self.reads_memory, self.writes_memory, self.allocates) = (true, true, true),
        }
    }
}
