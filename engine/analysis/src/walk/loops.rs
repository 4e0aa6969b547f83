//! Loops: which values the index takes, and whether that is known in advance.

use super::{Value, Walker};
use crate::{Affine, Condition, Level, Meaning, Mode, Poly, Proof, Range, Symbol, Writes};
use optitrust_ast::{BinOp, Diagnostic, Jump, Kind, Loop, Result, Term, Type, Var};
use std::sync::Arc;

impl Walker<'_> {
    pub(super) fn run_loop(&mut self, term: &Term) {
        if let Kind::Repeat(repeat) = term.kind() {
            self.statement(&repeat.init);
        }
        let (loops, was_skipped, exits) = (self.loops.clone(), self.may_be_skipped, self.exits.len());
        let leaves = |part: &Term| part.own_jumps().iter().any(|jump| *jump != Jump::Continue);
        self.provided(Condition::TRUE, |walker| {
            let start = walker.before_loop(term);
            let level = walker.enter_loop(term);
            walker.note_progress(&level, start);
            walker.note_iteration(term);
            walker.may_be_skipped |= term.descendants().any(leaves);
            match term.kind() {
                Kind::Repeat(repeat)
                    if repeat.tests_first && walker.is_checking() && !repeat.condition.ty().is_void() =>
                {
                    let goes_on = walker.test(&repeat.condition);
                    walker.assume(goes_on);
                    walker.iterate(&[&repeat.body, &repeat.advance])
                }
                Kind::Repeat(repeat) if repeat.tests_first => {
                    walker.iterate(&[&repeat.condition, &repeat.body, &repeat.advance])
                }
                Kind::Repeat(repeat) => walker.iterate(&[&repeat.body, &repeat.advance, &repeat.condition]),
                _ => walker.statement(term.child(3)),
            }
            if walker.is_recording() {
                walker.levels.insert(term.id(), level);
            }
        });
        self.loops = loops;
        self.forget_all(&Writes::of([term]));
        let may_return = self.frame.call.is_some() && term.descendants().any(leaves);
        if let Some(checking) = self.checking.as_mut().filter(|_| may_return) {
            checking.is_cut_short |= term.descendants().any(|part| matches!(part.kind(), Kind::Return(_)));
        }
        self.may_be_skipped =
            was_skipped || may_return || self.exits[exits..].iter().any(|exit| exit.of_loop.is_none());
    }

    /// A `continue` may cut any part short, so each starts knowing nothing of what the others assign.
    fn iterate(&mut self, parts: &[&Term]) {
        for part in parts {
            self.provided(Condition::TRUE, |walker| walker.statement(part));
            self.forget_all(&Writes::of([*part]));
        }
    }

    /// Moves to the start of some iteration.
    pub(super) fn enter_loop(&mut self, term: &Term) -> Arc<Level> {
        let start = term.as_loop().map(|header| {
            let start = self.value(&header.start);
            if header.declares && self.is_in_region {
                self.frame.depths.insert(header.index.clone(), self.depth());
            } else {
                self.record(self.object(&header.index), Mode::Write, header.index.ty(), term);
            }
            self.convert(start, &header.start, header.index.ty(), None)
        });
        let repeated = Writes::of(term.children().into_iter().skip(1));
        let depth = if self.is_in_region { self.depth() + 1 } else { 0 };
        let counter =
            Symbol::new(Meaning::Index(Var::local("iteration", Type::long())), depth, &Type::long(), None, vec![]);
        let uncounted = |reason| {
            Arc::new(Level {
                term: term.clone(),
                index: counter.clone(),
                time: Affine::symbol(counter.clone()),
                range: Err(reason),
            })
        };
        let mut level = uncounted(
            Diagnostic::refused("this loop does not count an integer index up or down")
                .at(term, "its iterations are not known in advance")
                .help("write it as `for (int i = start; i < stop; i++)`"),
        );
        let outer = self.loops.clone();
        self.set_innermost(&outer, &level);
        self.forget_all(&repeated);
        let Some((header, Value::Number(start))) = term.as_loop().zip(start) else { return level };
        self.forget(&header.index, false);
        let first_in_header = self.accesses.len();
        level = match self.count(term, header, &start, &repeated, depth) {
            Ok(range) => {
                self.frame.values.insert(header.index.clone(), Value::Number(range.index.clone().into()));
                self.assume(range.iterations());
                let time = Affine::symbol(range.index.clone()) * range.step.signum();
                Arc::new(Level { term: term.clone(), index: range.index.clone(), time, range: Ok(range) })
            }
            Err(reason) => {
                self.record(self.object(&header.index), Mode::Update, header.index.ty(), term);
                uncounted(reason)
            }
        };
        self.set_innermost(&outer, &level);
        // The bounds of a plain count are as if read once, before the loop.
        let loops = if level.range.is_ok() { outer } else { self.loops.clone() };
        for access in &mut self.accesses[first_in_header..] {
            access.loops = loops.to_vec();
            access.is_certain = !self.may_be_skipped && super::is_certain(&access.domain, &access.ty, &loops);
        }
        level
    }

    /// An index that starts at `floor` or above stays below `max(stop, floor)` exactly when it stays below `stop`.
    fn unclamped(&self, bound: Affine, start: &Poly) -> Affine {
        let symbol = bound.symbols().pop_first().filter(|symbol| Affine::symbol(symbol.clone()) == bound);
        match symbol.as_ref().map(Symbol::meaning) {
            Some(Meaning::Op(BinOp::Max, stop, floor))
                if floor.as_constant().is_some()
                    && crate::defined(start.affine().below(floor.affine()) & &*self.context, []).is_impossible() =>
            {
                stop.affine()
            }
            _ => bound,
        }
    }

    fn set_innermost(&mut self, outer: &[Arc<Level>], level: &Arc<Level>) {
        if self.is_in_region {
            self.loops = Arc::new(outer.iter().chain([level]).cloned().collect());
        }
    }

    fn count(&mut self, term: &Term, header: &Loop, start: &Poly, repeated: &Writes, depth: usize) -> Result<Range> {
        let var = &header.index;
        let first_access = self.accesses.len();
        let (stop, step) = (self.value(&header.stop), self.value(&header.step));
        let refuse = |reason: String, part: &Term| {
            Diagnostic::refused(format!("the iterations of the loop over `{var}` are not known in advance: {reason}"))
                .at(part, "here")
        };
        if !self.frame.variables.is_register(var) || repeated.vars.contains(var) {
            if let Some(user) = header.body.fixed_use_of(var)
                && let optitrust_ast::Kind::Opaque(opaque) = user.kind()
            {
                let reason = format!("{} uses `{var}`, and the tool cannot see what it does", opaque.what);
                return Err(refuse(reason, user).help("read its operands into local variables first"));
            }
            let reason = format!("`{var}` may change in its body, or be seen by other code");
            return Err(refuse(reason, term).help("use a local index that only the loop's header assigns"));
        }
        let (Some(index_type), Some(compared)) = (var.ty().as_int(), var.ty().common(header.stop.ty()).as_int()) else {
            return Err(refuse("its bound is not an integer".into(), &header.stop));
        };
        let step = if let Value::Number(step) = step {
            step.as_constant().filter(|step| (1..1 << 31).contains(&step.abs()))
        } else {
            None
        };
        let step = step.ok_or_else(|| refuse("its step is not a constant".into(), &header.step))?;
        let is_inclusive = matches!(header.comparison, BinOp::Le | BinOp::Ge);
        match header.comparison {
            BinOp::Lt | BinOp::Le if step > 0 => {}
            BinOp::Gt | BinOp::Ge if step < 0 => {}
            BinOp::Ne if step.abs() == 1 => {}
            _ => return Err(refuse("its step does not surely reach its bound".into(), term)),
        }
        let Value::Number(stop) = self.convert(stop, &header.stop, &compared.into(), None) else {
            return Err(refuse("its bound is not an integer".into(), &header.stop));
        };
        let own = Writes::of([&header.stop]);
        let changed = header.stop.free_vars().into_iter().find(|name| repeated.vars.contains(name) || name == var);
        let may_vary =
            if self.is_in_region { stop.depth() >= depth } else { !stop.symbols().iter().all(Symbol::has_term) };
        let has_effect = self.accesses[first_access..].iter().any(|access| access.mode.writes());
        if may_vary || has_effect || changed.is_some() || !own.vars.is_empty() || !own.types.is_empty() {
            let names = changed.or_else(|| header.stop.free_vars().pop_first());
            let reason = names.map_or("its bound".into(), |name| format!("its bound depends on `{name}`, which"));
            return Err(refuse(format!("{reason} may change while it runs"), &header.stop)
                .help("if the bound is fixed, read it into a local variable before the loop"));
        }

        let mut proof = Proof::detached();
        let outer = self.loops[..depth.saturating_sub(1)].to_vec();
        let (start, stop) = (self.settle_with(start, &mut proof), self.settle_with(&stop, &mut proof));
        let symbol = if self.frame.call.is_some() {
            Symbol::new(Meaning::Index(var.renamed(var.name())), depth, var.ty(), None, vec![])
        } else {
            Symbol::index(var, depth)
        };
        let (index, sign) = (Affine::symbol(symbol.clone()), step.signum());
        let simplest = |end| if header.comparison == BinOp::Lt { self.unclamped(end, &start) } else { end };
        let mut range = Range::new(symbol, start.clone(), stop.clone(), is_inclusive, step, simplest);
        range.context = (*self.context).clone();

        // Signed overflow is undefined, so a defined run has none. All else must be shown not to wrap.
        let stepped = var.ty().common(header.step.ty()).as_int();
        let may_wrap = !index_type.signed || stepped != Some(index_type) || !compared.contains(index_type);
        let (low, high) = (index_type.min().max(compared.min()), index_type.max().min(compared.max()));
        let mut violation = Condition::FALSE;
        if may_wrap {
            violation = !range.start.between(low, high) | (!(index + step).between(low, high) & range.iterations());
        }
        if header.comparison == BinOp::Ne {
            violation = violation | ((stop.affine() - &range.start) * sign).below(0);
        }
        let level = Level { term: term.clone(), index: range.index.clone(), time: 0.into(), range: Ok(range.clone()) };
        let busy = || Level::busy(&range.domain(), &[outer, vec![Arc::new(level)]].concat());
        if !proof.rule_out(violation & &range.context, busy) || !self.is_in_region && !proof.assumptions().is_empty() {
            return Err(
                refuse(format!("`{var}` may wrap around"), term).help("use a signed index, and compare it with `<`")
            );
        }
        self.proof.assume(proof.assumptions());
        let inherited =
            self.loops.iter().filter_map(|level| level.range.as_ref().ok()).flat_map(|outer| outer.premises.clone());
        range.premises = inherited.chain(proof.assumptions()).collect();
        Ok(range)
    }
}
