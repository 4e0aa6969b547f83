//! Walking, comparing and rewriting terms.

use crate::{Directive, Function, Kind, Loop, Repeat, Term, Var};
use std::collections::{BTreeMap, BTreeSet};

impl Term {
    /// The direct parts, in the order of the source. Paths count in this list.
    pub fn children(&self) -> Vec<&Term> {
        let mut parts = vec![];
        self.add_children(&mut parts);
        parts
    }

    fn add_children<'a>(&'a self, parts: &mut Vec<&'a Term>) {
        use Kind::*;
        match self.kind() {
            Int(_) | Float(_) | Var(_) | SizeOf(_) | Break | Continue | TypeDef(_) | Opaque(_) => {}
            Field(a, _) | Deref(a) | Get(a) | AddressOf(a) | Unary(_, a) | Cast(a) => parts.push(a),
            Increment { place, .. } => parts.push(place),
            Index(a, b) | Binary(_, a, b) | Set { place: a, value: b, .. } => parts.extend([a, b]),
            Conditional(a, b, c) | If(a, b, c) => parts.extend([a, b, c]),
            Call(callee, arguments) => parts.extend([callee].into_iter().chain(arguments)),
            Aggregate(items) | Seq(items) => parts.extend(items),
            Let(_, value) | Return(value) => parts.extend(value),
            For(header) => parts.extend([&header.start, &header.stop, &header.step, &header.body]),
            Repeat(repeat) => parts.extend([&repeat.init, &repeat.condition, &repeat.advance, &repeat.body]),
            Function(function) => parts.push(&function.body),
        }
    }

    /// This term with each part rewritten, in order. It stays shared and verbatim if no part changes.
    pub fn map_children(&self, mut rewrite: impl FnMut(&Term) -> Term) -> Term {
        let mut changed = false;
        let mut f = |child: &Term| {
            let new = rewrite(child);
            changed |= !new.is(child);
            new
        };
        let kind = match self.kind() {
            Kind::Field(a, name) => Kind::Field(f(a), name.clone()),
            Kind::Deref(a) => Kind::Deref(f(a)),
            Kind::Get(a) => Kind::Get(f(a)),
            Kind::AddressOf(a) => Kind::AddressOf(f(a)),
            Kind::Unary(op, a) => Kind::Unary(*op, f(a)),
            Kind::Cast(a) => Kind::Cast(f(a)),
            &Kind::Increment { ref place, down, postfix } => Kind::Increment { place: f(place), down, postfix },
            Kind::Index(a, b) => Kind::Index(f(a), f(b)),
            Kind::Binary(op, a, b) => Kind::Binary(*op, f(a), f(b)),
            Kind::Set { place, op, value } => Kind::Set { place: f(place), op: *op, value: f(value) },
            Kind::Conditional(a, b, c) => Kind::Conditional(f(a), f(b), f(c)),
            Kind::If(a, b, c) => Kind::If(f(a), f(b), f(c)),
            Kind::Call(callee, arguments) => Kind::Call(f(callee), arguments.iter().map(f).collect()),
            Kind::Aggregate(items) => Kind::Aggregate(items.iter().map(f).collect()),
            Kind::Seq(items) => Kind::Seq(items.iter().map(f).collect()),
            Kind::Let(var, value) => Kind::Let(var.clone(), value.as_ref().map(f)),
            Kind::Return(value) => Kind::Return(value.as_ref().map(f)),
            Kind::For(old) => Kind::For(Loop {
                start: f(&old.start),
                stop: f(&old.stop),
                step: f(&old.step),
                body: f(&old.body),
                ..old.clone()
            }),
            Kind::Repeat(old) => Kind::Repeat(Repeat {
                init: f(&old.init),
                condition: f(&old.condition),
                advance: f(&old.advance),
                body: f(&old.body),
                tests_first: old.tests_first,
            }),
            Kind::Function(old) => Kind::Function(Function { body: f(&old.body), ..old.clone() }),
            _ => return self.clone(),
        };
        if changed { self.with_kind(kind) } else { self.clone() }
    }

    /// Replaces the outermost parts for which `replace` answers, and does not look inside the replacements.
    pub fn rewrite(&self, replace: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
        replace(self).unwrap_or_else(|| self.map_children(|child| child.rewrite(replace)))
    }

    /// This term and all its parts, each before its own parts.
    pub fn descendants(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            let waiting = pending.len();
            term.add_children(&mut pending);
            pending[waiting..].reverse();
            Some(term)
        })
    }

    /// The variables that this very node declares.
    pub fn declared(&self) -> &[Var] {
        match self.kind() {
            Kind::Let(var, _) => std::slice::from_ref(var),
            Kind::For(header) if header.declares => std::slice::from_ref(&header.index),
            Kind::Function(function) => &function.params,
            Kind::Opaque(opaque) => &opaque.declares,
            _ => &[],
        }
    }

    /// The variables that this very node declares, and the private copies that its directives make.
    pub fn bound(&self) -> impl Iterator<Item = &Var> {
        self.declared().iter().chain(self.copies().map(|copy| &copy.own))
    }

    /// The variables that this very node names, also in array lengths and pragmas, other than to declare them.
    pub fn named(&self) -> Vec<Var> {
        let mut vars = self.named_in_code();
        vars.extend(self.named_in_pragmas().cloned());
        vars
    }

    fn named_in_pragmas(&self) -> impl Iterator<Item = &Var> {
        let mode = self.as_loop().map(|header| &header.mode).into_iter();
        let asked = mode.flat_map(|mode| mode.reductions.iter().map(|(_, var)| var).chain(&mode.team));
        self.directives().iter().flat_map(Directive::names).chain(asked)
    }

    /// The first part that uses `var` in a way that no step can rewrite or follow: opaque code, or a pragma.
    pub fn fixed_use_of(&self, var: &Var) -> Option<&Term> {
        self.descendants().find(|part| {
            matches!(part.kind(), Kind::Opaque(opaque) if opaque.mentions.contains(var))
                || part.named_in_pragmas().any(|named| named == var)
        })
    }

    pub(crate) fn named_in_code(&self) -> Vec<Var> {
        let in_lengths = |ty: &crate::Type| ty.lengths().into_iter().flat_map(Term::free_vars).collect();
        match self.kind() {
            Kind::Var(var) => vec![var.clone()],
            Kind::For(header) if !header.declares => vec![header.index.clone()],
            Kind::Opaque(opaque) => opaque.mentions.clone(),
            Kind::Let(var, _) => in_lengths(var.ty()),
            Kind::Cast(_) => in_lengths(self.ty()),
            Kind::Function(function) => {
                let all = function.params.iter().flat_map(|param| -> Vec<Var> { in_lengths(param.ty()) });
                all.filter(|var| !function.params.contains(var)).collect()
            }
            _ => vec![],
        }
    }

    /// The variables that the term names and does not declare.
    pub fn free_vars(&self) -> BTreeSet<Var> {
        let mut vars: BTreeSet<Var> = self.descendants().flat_map(Term::named).collect();
        for var in self.descendants().flat_map(Term::bound) {
            vars.remove(var);
        }
        vars
    }

    /// Whether a declaration in the term may give the name to a type or an enumerator.
    pub fn defines(&self, name: &str) -> bool {
        self.descendants().any(|term| matches!(term.kind(), Kind::Opaque(opaque) if opaque.may_define(name)))
    }

    /// Whether this is a function such as `min`, which touches no memory and calls nothing.
    pub fn is_formula(&self) -> bool {
        let is_plain = |part: &Term| match part.kind() {
            _ if !part.directives().is_empty() => false,
            Kind::Let(var, _) => var.is_automatic(),
            Kind::Function(function) => {
                function.params.iter().all(|param| param.ty().lengths().iter().all(|it| it.free_vars().is_empty()))
            }
            kind => !matches!(kind, Kind::Index(..) | Kind::Deref(_) | Kind::Opaque(_) | Kind::Call(..)),
        };
        self.as_function().is_some() && self.descendants().all(is_plain) && self.free_vars().is_empty()
    }

    pub fn mentions(&self, var: &Var) -> bool {
        self.descendants().any(|term| term.named().contains(var))
    }

    /// Whether the terms have the same structure, types and variables, whatever their spelling and notes.
    pub fn same_as(&self, other: &Term) -> bool {
        use Kind::*;
        let same_head = match (self.kind(), other.kind()) {
            _ if self.is(other) => return true,
            (Int(a), Int(b)) => a == b,
            (Float(a), Float(b)) => a.to_bits() == b.to_bits(),
            (Var(a), Var(b)) | (Let(a, _), Let(b, _)) => a == b,
            (Field(_, a), Field(_, b)) => a == b,
            (Set { op: a, .. }, Set { op: b, .. }) => a == b,
            (Increment { down: a, postfix: b, .. }, Increment { down: c, postfix: d, .. }) => (a, b) == (c, d),
            (Unary(a, _), Unary(b, _)) => a == b,
            (Binary(a, ..), Binary(b, ..)) => a == b,
            (SizeOf(a), SizeOf(b)) => a.same_as(b),
            (For(a), For(b)) => {
                (&a.index, a.declares, a.comparison, &a.mode) == (&b.index, b.declares, b.comparison, &b.mode)
            }
            (Repeat(a), Repeat(b)) => a.tests_first == b.tests_first,
            (Function(a), Function(b)) => (&a.var, &a.params) == (&b.var, &b.params),
            (TypeDef(a), TypeDef(b)) => a.name == b.name && a.ty.same_as(&b.ty),
            // All the parts of a macro's expansion have its span.
            (Opaque(a), Opaque(b)) => self.span() == other.span() && a.text == b.text && a.mentions == b.mentions,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        let (ours, theirs) = (self.children(), other.children());
        same_head
            && self.ty().same_as(other.ty())
            && self.directives().iter().map(|it| &it.text).eq(other.directives().iter().map(|it| &it.text))
            && ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(a, b)| a.same_as(b))
    }

    /// Puts `value` for every read of `var`, also in array lengths. The caller sees to it that the types agree.
    pub fn substitute(&self, var: &Var, value: &Term) -> Term {
        self.replace_vars(&BTreeMap::new(), &BTreeMap::from([(var.clone(), value.clone())]))
    }

    /// Puts `new` for `old`, in uses and declarations. Terms stay verbatim if the two have one name.
    pub fn rename(&self, old: &Var, new: &Var) -> Term {
        self.replace_vars(&BTreeMap::from([(old.clone(), new.clone())]), &BTreeMap::new())
    }

    /// Renames variables and substitutes for reads, all at once.
    ///
    /// An opaque term or a directive keeps a variable that it could not spell, which [`crate::restore_hygiene`] then refuses.
    pub fn replace_vars(&self, renamed: &BTreeMap<Var, Var>, values: &BTreeMap<Var, Term>) -> Term {
        Replacer { renamed: renamed.clone(), values, respelled: 0 }.term(self)
    }

    /// A copy with new identities, and new variables of the same names for those that it declares.
    pub fn duplicate(&self) -> Term {
        fn renumber(term: &Term) -> Term {
            term.map_children(renumber).spelled_as(term).with_fresh_id()
        }
        let locals = self.descendants().flat_map(Term::bound).filter(|var| var.is_automatic());
        let renamed = locals.map(|var| (var.clone(), var.renamed(var.name()))).collect();
        renumber(&self.replace_vars(&renamed, &BTreeMap::new()))
    }
}

struct Replacer<'a> {
    renamed: BTreeMap<Var, Var>,
    values: &'a BTreeMap<Var, Term>,
    /// Counts the replacements that change how the code is spelled.
    respelled: usize,
}

impl Replacer<'_> {
    fn var(&mut self, var: &Var) -> Var {
        let new = self.renamed.get(var).unwrap_or(var);
        self.respelled += usize::from(new.name() != var.name());
        new.clone()
    }

    /// A variable whose array lengths change becomes a new variable.
    fn declaration(&mut self, var: &Var) -> Var {
        let new = self.var(var);
        let Some(ty) = new.ty().map_lengths(&mut |length| self.term(length)) else { return new };
        let retyped = new.derive(new.name(), ty, new.storage());
        self.renamed.insert(var.clone(), retyped.clone());
        retyped
    }

    fn term(&mut self, term: &Term) -> Term {
        if let Some(value) = term.as_read().and_then(|var| self.values.get(var)) {
            self.respelled += 1;
            return value.duplicate();
        }
        let respelled_before = self.respelled;
        let term = &self.directives(term);
        let head = match term.kind() {
            Kind::Var(var) if self.renamed.contains_key(var) => {
                let new = self.var(var);
                term.with_type(new.ty().clone()).with_kind(Kind::Var(new))
            }
            Kind::Let(var, init) => match self.declaration(var) {
                new if new == *var => term.clone(),
                new => term.with_kind(Kind::Let(new, init.clone())),
            },
            Kind::For(old) if self.touches(old) => term.with_loop(|header| {
                header.index = self.var(&old.index);
                let reduced = header.mode.reductions.iter_mut().map(|(_, var)| var);
                reduced.chain(&mut header.mode.team).for_each(|var| *var = self.var(var));
            }),
            Kind::Function(old) if old.params.iter().any(|param| self.renamed.contains_key(param)) => {
                let params = old.params.iter().map(|param| self.declaration(param)).collect();
                term.with_kind(Kind::Function(Function { params, ..old.clone() }))
            }
            Kind::Opaque(old) if old.mentions.iter().chain(&old.declares).any(|var| self.renamed.contains_key(var)) => {
                let mut new = old.clone();
                new.mentions.iter_mut().chain(&mut new.declares).for_each(|var| self.keep_spelling(var));
                term.with_kind(Kind::Opaque(new))
            }
            _ => term.clone(),
        };
        let mut new = head.map_children(|child| self.term(child));
        if let Some(ty) = new.ty().map_lengths(&mut |length| self.term(length)) {
            new = new.with_type(ty);
        }
        if !new.is(term) && self.respelled == respelled_before { new.spelled_as(term) } else { new }
    }

    fn keep_spelling(&self, var: &mut Var) {
        *var = self.renamed.get(var).filter(|new| new.name() == var.name()).unwrap_or(var).clone();
    }

    fn directives(&self, term: &Term) -> Term {
        let mut directives = term.directives().to_vec();
        directives.iter_mut().flat_map(Directive::vars_mut).for_each(|var| self.keep_spelling(var));
        if directives == term.directives() { term.clone() } else { term.with_directives(directives) }
    }

    fn touches(&self, header: &Loop) -> bool {
        let reduced = header.mode.reductions.iter().map(|(_, var)| var);
        reduced.chain(&header.mode.team).chain([&header.index]).any(|var| self.renamed.contains_key(var))
    }
}
