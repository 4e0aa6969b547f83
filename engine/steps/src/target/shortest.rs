//! Writing a target for a given term.

use super::{Constraint, Meaning, Target};
use crate::Call;
use optitrust_ast::{BinOp, Kind, NodeId, Term};
use optitrust_kernel::Program;

impl Target {
    /// A short target that matches `id` alone. It names the function if the file has several.
    ///
    /// If the program has no such term, the target is the identity, which matches nothing.
    pub fn shortest_for(program: &Program, id: NodeId) -> Self {
        let Ok(path) = program.path(id) else { return id.into() };
        let terms = program.root().along(&path);
        let [ancestors @ .., parent, term] = &terms[..] else { return Self::default() };
        let Some(own) = plain(term, parent) else {
            let (start, direction) =
                (Self::shortest_for(program, parent.id()), direction(parent, path.0[path.0.len() - 1]));
            let target = start.clone().then(direction.clone());
            // An occurrence counts after the direction, which may drop or reorder matches, unless `cOr` encloses it.
            let is_right = target.matches(program) == [id];
            return if is_right { target } else { call(Call::new("cOr").arg(vec![start])).then(direction) };
        };
        let around = || ancestors.iter().chain([parent]);
        let function = around().find(|term| term.as_function().is_some());
        let named = function.filter(|_| program.functions().nth(1).is_some()).and_then(|term| plain(term, term));
        let context = named.unwrap_or_default();
        let scope = function.map_or(program.root(), |function| function);
        let search_in = if context.is_empty() { program.root() } else { scope };
        let is_unique = |target: &Self| matches!(target.all_in(search_in)[..], [only] if only.id() == id);

        let loops = around().rev().filter(|term| term.as_loop().is_some()).filter_map(|term| plain(term, term));
        let within_loop = loops.map(|outer| outer.then(own.clone()));
        let mut choices = [own.clone()].into_iter().chain(by_contents(term)).chain(within_loop);
        if let Some(unique) = choices.find(is_unique) {
            return context.then(unique);
        }
        let all = own.all_in(search_in);
        let occurrence = match all.iter().position(|other| other.id() == id) {
            Some(0) => Self::word("occFirst"),
            Some(number) if number + 1 == all.len() => Self::word("occLast"),
            number => call(Call::new("occIndex").arg(number.unwrap_or_default())),
        };
        occurrence.then(context).then(own)
    }

    /// A target with the same matches that holds no identity, so that a script can spell it.
    pub(crate) fn spelled(&self, program: &Program) -> Self {
        if self.0.iter().all(|constraint| constraint.nodes.is_empty()) {
            return self.clone();
        }
        let is_position = |constraint: &&Constraint| matches!(constraint.meaning, Meaning::Position(_));
        let position = Self(self.0.iter().filter(is_position).cloned().collect());
        let mut each: Vec<_> = self.matches(program).into_iter().map(|id| Self::shortest_for(program, id)).collect();
        match each.len() {
            0 if self.allows_none() => position.then(Self::word("nbAny")).then(call(Call::new("cOr").arg(each))),
            0 => self.clone(),
            1 => position.then(each.remove(0)),
            _ => Self::constraint(&Call::new("cOr").arg(each))
                .map_or_else(|_| self.clone(), |any| position.then(Self::word("nbMulti")).then(any)),
        }
    }
}

fn call(call: Call) -> Target {
    Target::constraint(&call).expect("the forms used here exist")
}

/// The usual constraint for a term of this kind, if there is one that matches it.
fn plain(term: &Term, parent: &Term) -> Option<Target> {
    let access = |place: &Term, of_variable, of_array, of_any| match (place.as_var(), place.root_var()) {
        (Some(var), _) => Target::of(of_variable, var.name()),
        (None, Some(var)) if super::constraints::is_array_cell(place) => Target::of(of_array, var.name()),
        _ => Target::word(of_any),
    };
    let target = match term.kind() {
        Kind::Function(function) => Target::of("cFunDef", function.var.name()),
        Kind::For(header) => Target::of("cFor", header.index.name()),
        Kind::Repeat(_) => Target::word("cWhile"),
        Kind::If(..) => Target::word("cIf"),
        Kind::Return(_) => Target::word("cReturn"),
        Kind::TypeDef(definition) => Target::of("cTypDef", &definition.name),
        Kind::Let(var, _) => Target::of("cVarDef", var.name()),
        Kind::Var(var) => Target::of("cVar", var.name()),
        Kind::Call(callee, _) => Target::of("cCall", callee.root_var().map_or("", |var| var.name())),
        Kind::Set { place, .. } | Kind::Increment { place, .. } => access(place, "cWriteVar", "cArrayWrite", "cWrite"),
        Kind::Get(place) => access(place, "cReadVar", "cArrayRead", "cRead"),
        _ => return None,
    };
    matches!(target.meanings()[..], [Meaning::Search { test, .. }] if test(term, Some(parent))).then_some(target)
}

/// Constraints that tell the term from others of its name by what is in it.
fn by_contents(term: &Term) -> Vec<Target> {
    match term.kind() {
        Kind::For(header) => {
            let is_landmark = |part: &&Term| matches!(part.kind(), Kind::Set { .. } | Kind::For(_) | Kind::Call(..));
            let landmarks = header.body.descendants().filter(is_landmark).take(8);
            let inside = landmarks.flat_map(|part| plain(part, part).into_iter().chain(adding(part)));
            inside.map(|body| call(Call::new("cFor").arg(header.index.name()).named("body", body))).collect()
        }
        _ => adding(term).into_iter().collect(),
    }
}

fn adding(term: &Term) -> Option<Target> {
    let Kind::Set { place, op: Some(BinOp::Add), .. } = term.kind() else { return None };
    Some(call(Call::new("cPlusEq").arg(Target::of("cVar", place.root_var()?.name()))))
}

fn direction(parent: &Term, position: usize) -> Target {
    Target::word(match (parent.kind(), position) {
        (Kind::Function(_), _) | (Kind::For(_) | Kind::Repeat(_), 3) => "dBody",
        (Kind::For(_), 0) => "dForStart",
        (Kind::For(_), 1) => "dForStop",
        (Kind::For(_), 2) => "dForStep",
        (Kind::If(..), 0) => "dCond",
        (Kind::If(..), 1) => "dThen",
        (Kind::If(..), 2) => "dElse",
        (Kind::Set { .. }, 0) => "dLHS",
        (Kind::Set { .. }, 1) => "dRHS",
        (Kind::Let(..), _) => "dInit",
        _ => return call(Call::new("dChild").arg(position)),
    })
}
