//! OpenMP's constructs. Private copies and reductions become ordinary variables and code.

use super::{
    Compiled, Compiler, Home, Operand, Place, assigned,
    directives::{Directive, Reduction, Work, standalone},
    scalar_of, shape_of,
};
use crate::{
    code::{Instr, Library, Pc, Reg, UNSTEADY, ZERO},
    scalar::{Op, Scalar},
};
use optitrust_ast::{BinOp, Kind, Repeat, Term, Type, Var};

type Inside<'a, 'u> = &'a mut dyn FnMut(&mut Compiler<'u>) -> Compiled<()>;

/// The lock under which partial results are combined.
const COMBINING: u8 = u8::MAX;

/// A variable's own place, and that of its private copy.
struct Copy {
    var: Var,
    outer: Option<Place>,
    shared: Place,
    own: Place,
}

/// The cells of a reduction: where they are, where their private copies are, and how many there are.
struct Partial {
    op: BinOp,
    shared: Place,
    own: Place,
    count: Option<Reg>,
}

/// The loops that a directive governs, the outermost first.
fn nest(term: &Term, depth: usize) -> Compiled<Vec<Repeat>> {
    let as_repeat = |term: &Term| match term.kind() {
        Kind::Repeat(repeat) => Ok(repeat.clone()),
        _ => Err("an OpenMP loop of this form"),
    };
    let mut loops = vec![as_repeat(term)?];
    while loops.len() < depth {
        let mut inner = &loops[loops.len() - 1].body;
        while let Kind::Seq(items) = inner.kind() {
            let [only] = &items[..] else { return Err("collapsed loops with code between them".into()) };
            inner = only;
        }
        loops.push(as_repeat(inner)?);
    }
    Ok(loops)
}

/// The indices that the loops do not declare.
fn indices(loops: &[Repeat]) -> Vec<Var> {
    loops.iter().flat_map(|repeat| assigned(&repeat.init)).collect()
}

impl<'u> Compiler<'u> {
    pub(super) fn directed(&mut self, term: &Term) -> Compiled<()> {
        let directives = self.directives(term)?;
        self.under(&directives, term)
    }

    fn under(&mut self, directives: &[Directive], term: &Term) -> Compiled<()> {
        let Some((directive, rest)) = directives.split_first() else {
            return if standalone(term).is_some() { Ok(()) } else { self.plain(term) };
        };
        if !directive.is_parallel {
            return self.work(directive, rest, term);
        }
        let mut threads = directive.threads.as_ref().map_or(Ok(ZERO), |threads| self.integer(threads))?;
        if let Some(condition) = &directive.condition {
            let (holds, one) = (self.truth(condition)?, self.constant(1));
            threads = self.select(Scalar::I64, holds, threads, one);
        }
        self.program.has_threads = true;
        self.in_memory(&assigned(term), &mut |this| {
            let (end, outer) = (this.label(), (this.body.on_break.take(), this.body.on_continue.take()));
            let on_return = this.body.on_return.take();
            this.emit(Instr::Team { threads, end: end.0 as Pc });
            this.body.controls.push(UNSTEADY);
            let compiled = this.work(directive, rest, term);
            this.body.controls.pop();
            this.emit(Instr::EndTeam);
            this.bind(end);
            ((this.body.on_break, this.body.on_continue), this.body.on_return) = (outer, on_return);
            compiled
        })
    }

    /// Keeps variables in memory for a while, where threads share them and their accesses are watched.
    fn in_memory(&mut self, vars: &[Var], inside: Inside<'_, 'u>) -> Compiled<()> {
        let mut moved = vec![];
        for var in vars.iter().filter(|var| self.body.visible.contains(var)).cloned().collect::<Vec<_>>() {
            if let Some(outer @ Place { home: Home::Registers(..), .. }) = self.body.places.get(&var).cloned() {
                let home = Home::Memory(self.object(&format!("`{var}`"), &outer.ty)?);
                let place = Place { ty: outer.ty.clone(), home };
                self.copy(&place, &outer)?;
                self.body.places.insert(var.clone(), place.clone());
                moved.push((var, outer, place));
            }
        }
        let compiled = inside(self);
        for (var, outer, place) in moved {
            self.copy(&outer, &place)?;
            self.body.places.insert(var, outer);
        }
        compiled
    }

    fn copy(&mut self, to: &Place, from: &Place) -> Compiled<()> {
        let value = self.read(from)?;
        self.write(to, value).map(drop)
    }

    fn privatise(&mut self, var: &Var) -> Compiled<Copy> {
        let (outer, shared) = (self.body.places.get(var).cloned(), self.variable(var)?);
        let own = self.house(var, shared.ty.clone())?;
        self.forget(&own)?;
        Ok(Copy { var: var.clone(), outer, shared, own })
    }

    fn restore(&mut self, copies: Vec<Copy>) {
        for Copy { var, outer, .. } in copies.into_iter().rev() {
            match outer {
                Some(place) => self.body.places.insert(var, place),
                None => self.body.places.remove(&var),
            };
        }
    }

    /// What each thread does for a directive, with its private copies.
    fn work(&mut self, directive: &Directive, rest: &[Directive], term: &Term) -> Compiled<()> {
        let is_shared = directive.is_parallel || directive.work.is_some();
        let is_loop = directive.work == Some(Work::Loop) || directive.is_simd;
        let loops = if is_loop { nest(term, directive.collapse)? } else { vec![] };
        if is_shared && !directive.linear.is_empty() {
            return Err("a `linear` clause on a shared loop".into());
        }
        let chunk = directive.chunk.as_ref().map_or(Ok(ZERO), |chunk| self.integer(chunk))?;
        if directive.chunk.is_some() {
            let is_empty = self.operate(Op::Le, Scalar::I64, chunk, ZERO);
            self.when(is_empty, |this| {
                this.stop("gives OpenMP a chunk size that is not positive");
                Ok(())
            })?;
        }
        let mut vars = [&directive.private[..], &directive.first_private].concat();
        if is_shared {
            vars.extend(directive.last_private.iter().cloned().chain(indices(&loops)));
        }
        vars.sort();
        vars.dedup();
        let (mut copies, mut partials) = (vec![], vec![]);
        for var in &vars {
            let copy = self.privatise(var)?;
            if directive.first_private.contains(var) {
                self.copy(&copy.own, &copy.shared)?;
            }
            copies.push(copy);
        }
        if directive.first_private.iter().any(|var| directive.last_private.contains(var)) {
            self.emit(Instr::Barrier);
        }
        for reduction in &directive.reductions {
            let cell = reduction.var.ty().element().unwrap_or(reduction.var.ty()).cell();
            self.program.reorders_reals |= cell.as_float().is_some() && matches!(reduction.op, BinOp::Add | BinOp::Mul);
            if is_shared {
                partials.push(self.partial(reduction, &mut copies)?);
            }
        }
        let ran_last = self.construct(directive, rest, term, &loops, chunk);
        let finished = ran_last.and_then(|ran_last| {
            let mut last = copies.iter().filter(|copy| directive.last_private.contains(&copy.var));
            self.when(ran_last, |this| last.try_for_each(|copy| this.copy(&copy.shared, &copy.own)))
        });
        self.restore(copies);
        finished?;
        partials.iter().try_for_each(|partial| self.combine(partial))?;
        let waits = matches!(directive.work, Some(Work::Loop | Work::Sections | Work::Single | Work::Barrier));
        if waits && !directive.does_not_wait && !directive.is_parallel {
            self.emit(Instr::Barrier);
        }
        Ok(())
    }

    /// Returns whether this thread ran the last iteration.
    fn construct(
        &mut self,
        directive: &Directive,
        rest: &[Directive],
        term: &Term,
        loops: &[Repeat],
        chunk: Reg,
    ) -> Compiled<Reg> {
        let share = |this: &mut Self, count: Reg, is_static: bool| this.emit(Instr::Share { count, chunk, is_static });
        let if_mine = |this: &mut Self, inside: Inside<'_, 'u>| {
            let is_mine = this.produce(|to| Instr::Mine { to });
            this.when(is_mine, inside)
        };
        let body = |this: &mut Self| {
            this.statement(&loops[loops.len() - 1].body);
            Ok(())
        };
        match &directive.work {
            Some(Work::Loop) => {
                let count = self.produce(|to| Instr::Assign { ty: Scalar::I64, to, from: ZERO, control: UNSTEADY });
                self.headers(loops, &mut |this| {
                    this.count_up(count);
                    Ok(())
                })?;
                share(self, count, !directive.is_dynamic);
                self.headers(loops, &mut |this| if_mine(this, &mut |this| body(this)))?;
            }
            Some(Work::Single) => {
                let one = self.constant(1);
                share(self, one, false);
                if_mine(self, &mut |this| this.under(rest, term))?;
            }
            Some(Work::Sections) => {
                let mut sections: Vec<Vec<&Term>> = vec![];
                for item in term.statements() {
                    match sections.last_mut() {
                        Some(last) if !self.directives(item)?.iter().any(|it| it.is_section) => last.push(item),
                        _ => sections.push(vec![item]),
                    }
                }
                let count = self.constant(sections.len() as u64);
                share(self, count, false);
                for section in sections {
                    if_mine(self, &mut |this| {
                        section.iter().for_each(|item| this.statement(item));
                        Ok(())
                    })?;
                }
            }
            Some(Work::Master) => {
                let is_first = self.library(Library::IsFirstThread, &[]);
                return self.when(is_first, |this| this.under(rest, term)).map(|()| ZERO);
            }
            Some(Work::Critical(name)) => {
                let known = self.locks.iter().position(|lock| lock == name).unwrap_or_else(|| {
                    self.locks.push(name.clone());
                    self.locks.len() - 1
                });
                self.emit(Instr::Lock(u8::try_from(known + 1).map_err(|_| "so many critical sections")?));
                self.under(rest, term)?;
                self.emit(Instr::Lock(0));
                self.program.has_locks = true;
                return Ok(ZERO);
            }
            Some(Work::Barrier) => return Ok(ZERO),
            None if directive.is_simd => return self.lockstep(directive, term, loops).map(|()| ZERO),
            None => return self.under(rest, term).map(|()| ZERO),
        }
        Ok(self.produce(|to| Instr::EndShare { to }))
    }

    fn headers(&mut self, loops: &[Repeat], inside: Inside<'_, 'u>) -> Compiled<()> {
        match loops.split_first() {
            Some((outer, inner)) => self.repeat(outer, &mut |this| this.headers(inner, inside)),
            None => inside(self),
        }
    }

    /// A `simd` loop runs in order, while the machine watches for what lockstep would change.
    fn lockstep(&mut self, directive: &Directive, term: &Term, loops: &[Repeat]) -> Compiled<()> {
        let most = directive.safe_length.as_ref().map_or(Ok(ZERO), |length| self.integer(length))?;
        let mut own = [&directive.private[..], &directive.last_private, &directive.linear, &indices(loops)].concat();
        own.extend(directive.reductions.iter().map(|reduction| reduction.var.clone()));
        let carried: Vec<Var> = assigned(term).into_iter().filter(|var| !own.contains(var)).collect();
        let is_watched = directive.reductions.iter().all(|it| it.var.ty().element().is_none());
        // Compilers still follow scalars under `ivdep`.
        let carried = if directive.is_hint { &[] } else { &carried[..] };
        self.in_memory(carried, &mut |this| {
            this.emit(Instr::Lanes { most });
            this.headers(loops, &mut |this| {
                if is_watched {
                    this.emit(Instr::NextLane);
                }
                this.statement(&loops[loops.len() - 1].body);
                Ok(())
            })?;
            this.emit(Instr::EndLanes);
            Ok(())
        })
    }

    fn partial(&mut self, reduction: &Reduction, copies: &mut Vec<Copy>) -> Compiled<Partial> {
        let whole = self.variable(&reduction.var)?;
        let section = match &reduction.section {
            Some((first, count)) => Some((self.integer(first)?, self.integer(count)?)),
            None => None,
        };
        let cell: Type = whole.ty.element().map_or(&whole.ty, Type::cell).unqualified();
        let copy = self.privatise(&reduction.var)?;
        let mut partial = Partial { op: reduction.op, shared: copy.shared.clone(), own: copy.own.clone(), count: None };
        if let Some(element) = whole.ty.element() {
            let (row, size, one) = (self.size_of(element)?, self.size_of(&cell)?, self.constant(1));
            let (first, bytes) = match section {
                Some((first, count)) => (first, self.operate(Op::Mul, Scalar::I64, count, row)),
                None => (ZERO, self.size_of(&whole.ty)?),
            };
            if whole.ty.is_pointer() {
                let (own, before) = (
                    self.sized_object("a private copy", bytes, cell.most_alignment()),
                    self.operate(Op::Sub, Scalar::I64, ZERO, first),
                );
                let start = self.offset(own, before, row);
                self.write(&copy.own, Operand::of(Scalar::Pointer, start))?;
            }
            let skipped = self.operate(Op::Mul, Scalar::I64, first, row);
            for place in [&mut partial.shared, &mut partial.own] {
                let start = self.read(place)?.regs[0];
                *place = Place { ty: cell.clone(), home: Home::Memory(self.offset(start, skipped, one)) };
            }
            partial.count = Some(self.operate(Op::Div, Scalar::I64, bytes, size));
        }
        copies.push(copy);
        let ty = scalar_of(&cell)?;
        let identity = match reduction.op {
            BinOp::Mul | BinOp::And => ty.whole(1),
            BinOp::BitAnd => ty.wrap(u64::MAX),
            BinOp::Min if ty.is_real() => ty.rounded(f64::INFINITY),
            BinOp::Max if ty.is_real() => ty.rounded(f64::NEG_INFINITY),
            BinOp::Min => ty.range().1 as u64,
            BinOp::Max => ty.range().0 as u64,
            _ => 0,
        };
        let identity = Operand::of(ty, self.constant(identity));
        self.each_cell(&partial, &mut |this, _, own| this.write(own, identity.clone()).map(drop))?;
        Ok(partial)
    }

    fn each_cell(
        &mut self,
        partial: &Partial,
        visit: &mut dyn FnMut(&mut Self, &Place, &Place) -> Compiled<()>,
    ) -> Compiled<()> {
        let (Some(count), Home::Memory(shared), Home::Memory(own)) =
            (partial.count, &partial.shared.home, &partial.own.home)
        else {
            return visit(self, &partial.shared, &partial.own);
        };
        let (ty, size) = (&partial.own.ty, self.size_of(&partial.own.ty)?);
        self.times(count, |this, index| {
            let [shared, own] =
                [shared, own].map(|&at| Place { ty: ty.clone(), home: Home::Memory(this.offset(at, index, size)) });
            visit(this, &shared, &own)
        })
    }

    fn combine(&mut self, partial: &Partial) -> Compiled<()> {
        self.emit(Instr::Lock(COMBINING));
        self.each_cell(partial, &mut |this, shared, own| {
            let (total, part, ty) = (this.read(shared)?, this.read(own)?, shape_of(&own.ty)?.0);
            let (a, b) = (total.regs[0], part.regs[0]);
            let value = match partial.op {
                BinOp::Min | BinOp::Max => {
                    let (low, high) = if partial.op == BinOp::Min { (b, a) } else { (a, b) };
                    let is_better = this.operate(Op::Lt, ty, low, high);
                    Operand::of(ty, this.select(ty, is_better, b, a))
                }
                BinOp::And | BinOp::Or => {
                    let [a, b] = [a, b].map(|value| this.cast(ty, Scalar::Bool, value));
                    let op = if partial.op == BinOp::And { Op::And } else { Op::Or };
                    Operand::of(Scalar::Bool, this.operate(op, Scalar::Bool, a, b))
                }
                op => this.binary(op, total, part)?,
            };
            this.write(shared, value).map(drop)
        })?;
        self.emit(Instr::Lock(0));
        Ok(())
    }
}
