//! Statements in lanes: branches and jumps change the mask, and a loop goes on while some lane does.

use super::{
    lanes::{Exits, Lanes, Mask, lane_of, not},
    values::is_lanewise,
};
use optitrust_analysis::{Certain, Writes, is_speculable};
use optitrust_ast::{BinOp, Jump, Kind, Loop, Repeat, Storage, Term, UnOp, Var};
use optitrust_legality::{counters::without_commas, evaluation::assigned};

/// A block of more terms is skipped when no lane gets there.
const CHEAP_BLOCK: usize = 80;

impl Lanes<'_> {
    /// The body, for the iterations from `first` on.
    pub fn iteration(&mut self, body: &Term, first: Term) -> Option<Vec<Term>> {
        let outer = (self.vectors.clone(), self.formulas.clone());
        self.first = first;
        let code = self.nested(|this| this.loop_body(body, None));
        (self.vectors, self.formulas) = outer;
        code
    }

    fn loop_body(&mut self, body: &Term, running: Option<Var>) -> Option<()> {
        let certain = self.mask.lanes.is_none().then(|| Certain::of(body, &self.accesses));
        let groups = certain.as_ref().map(|certain| self.hold(body, certain, None)).unwrap_or_default();
        let going = body.first_jump_out().map(|_| self.declared("going", self.current()));
        self.certain.push((certain.unwrap_or_default(), self.mask.clone()));
        self.exits.push(Exits { running, going });
        let outcome = self.block(body.statements());
        self.exits.pop();
        self.certain.pop();
        groups.iter().for_each(|group| self.release(group));
        outcome
    }

    fn block(&mut self, statements: &[Term]) -> Option<()> {
        for (position, statement) in statements.iter().enumerate() {
            without_commas(statement).iter().flat_map(unchained).try_for_each(|part| self.statement(&part))?;
            if statement.first_jump_out().is_some() && position + 1 < statements.len() {
                let going = self.exits.last()?.going.clone()?;
                return self.provided_that(Term::read(&going), &statements[position + 1..]);
            }
        }
        Some(())
    }

    /// Runs the statements in the lanes that pass the test.
    fn provided_that(&mut self, test: Term, statements: &[Term]) -> Option<()> {
        let (outer, block) = (self.mask.clone(), Term::seq(statements.to_vec()));
        if statements.is_empty() {
            return Some(());
        }
        self.restrict(test);
        let needs_a_lane = |part: &Term| match part.kind() {
            Kind::Let(var, _) => var.ty().is_array() || !self.assigned.contains(var) && !self.varies(part),
            Kind::If(test, ..) => !self.varies(test) && !is_speculable(test),
            _ => part.loop_body().is_some() || matches!(part.kind(), Kind::Call(..)) || part.ty().is_array(),
        };
        let is_skipped = block.descendants().any(needs_a_lane) || block.descendants().count() > CHEAP_BLOCK;
        let any = self.mask.lanes.clone().filter(|_| is_skipped).map(|mask| self.any(Term::read(&mask)));
        self.mask.is_reached = any.is_some();
        self.certain.push((Certain::of(&block, &self.accesses), self.mask.clone()));
        let inner = self.nested(|this| this.block(statements))?;
        self.certain.pop();
        self.code.push(any.map_or(Term::seq(inner.clone()), |any| Term::branch(any, inner, vec![])));
        self.mask = outer;
        Some(())
    }

    fn statement(&mut self, statement: &Term) -> Option<()> {
        let operands = match statement.kind() {
            Kind::Seq(_) => &[][..],
            Kind::If(..) => &statement.children()[..1],
            Kind::For(_) => &statement.children()[..3],
            Kind::Repeat(_) => &statement.children()[1..2],
            _ => &statement.children(),
        };
        let is_pure = |operand: &&Term| !operand.has_effects_unless(&|function| self.program.is_formula(function));
        operands.iter().all(is_pure).then_some(())?;
        let levels = usize::from(statement.loop_body().is_some());
        self.depth += levels;
        match statement.kind() {
            Kind::Seq(statements) => {
                let inner = self.nested(|this| this.block(statements))?;
                self.code.push(Term::seq(inner));
            }
            Kind::Let(var, init) => self.declare(statement, var, init.as_ref())?,
            Kind::Set { place, op, value } => self.assign(place, *op, value)?,
            Kind::Increment { place, down, .. } => {
                self.assign(place, Some(if *down { BinOp::Sub } else { BinOp::Add }), &Term::int(1))?
            }
            Kind::If(test, yes, no) if !self.varies(test) => {
                let test = self.uniform(test);
                let [yes, no] = [yes, no].map(|block| self.nested(|this| this.block(block.statements())));
                self.code.push(Term::branch(test, yes?, no?));
            }
            Kind::If(test, yes, no) => {
                let test = self.test(test)?;
                let test = Term::read(&self.declared("test", test));
                self.provided_that(test.duplicate(), yes.statements())?;
                self.provided_that(not(test), no.statements())?;
            }
            Kind::For(header) if header.declares && self.mask.is_reached => self.with_cells_held(statement, header)?,
            Kind::Repeat(repeat) if self.mask.is_reached => {
                let inner = self.nested(|this| this.repeated(repeat))?;
                self.code.push(Term::seq(inner));
            }
            Kind::Break | Kind::Continue => {
                let Exits { running, going } = self.exits.last()?;
                let running = matches!(statement.kind(), Kind::Break).then_some(running.as_ref());
                let left = [going.as_ref()].into_iter().chain(running).collect::<Option<Vec<_>>>()?;
                let updates = Vec::from_iter(
                    left.into_iter().map(|mask| Term::var(mask).update(Some(BinOp::BitAnd), not(self.current()))),
                );
                self.code.extend(updates);
            }
            _ => return None,
        }
        self.depth -= levels;
        Some(())
    }

    fn declare(&mut self, statement: &Term, var: &Var, init: Option<&Term>) -> Option<()> {
        let is_fixed = self.is_fixed(var);
        let is_formula = |part: &Term| match part.kind() {
            Kind::Get(place) => place
                .as_var()
                .is_some_and(|var| self.region.variables().is_register(var) && !self.vectors.contains_key(var)),
            _ => {
                !matches!(part.kind(), Kind::Call(..) | Kind::Aggregate(_)) && part.ty().as_float().is_none()
                    || part.is_place()
            }
        };
        (var.storage() == Storage::Local && self.region.variables().is_private(var) && !var.ty().qualifiers.restrict)
            .then_some(())?;
        match init {
            Some(init) if is_fixed && !self.varies(init) && (self.mask.is_reached || is_speculable(init)) => {
                self.code.push(statement.with_kind(Kind::Let(var.clone(), Some(init.duplicate()))).with_fresh_id());
                return Some(());
            }
            Some(init) if is_fixed && var.ty().as_float().is_none() && init.descendants().all(is_formula) => {
                self.formulas.insert(var.clone(), init.clone().converted(&var.ty().unqualified()));
                return Some(());
            }
            _ => {}
        }
        let lane = lane_of(var.ty().cell())?;
        let value = match (var.ty().dimensions().as_slice(), init) {
            ([], Some(init)) if !init.mentions(var) => self.value_as(init, var.ty())?,
            ([], None) => self.zeros(&lane),
            ([Some(length)], _) if length.constant_value().is_some_and(|length| length <= 64) => {
                let members = init
                    .map_or(Some(vec![]), |init| matches!(init.kind(), Kind::Aggregate(_)).then(|| init.children()))?;
                let mut members: Vec<Term> =
                    members.into_iter().map(|own| self.value_as(own, var.ty().cell())).collect::<Option<_>>()?;
                members.extend(members.is_empty().then(|| self.zeros(&lane)));
                Term::new(Kind::Aggregate(members), self.vector_of(&lane).array_of((*length).duplicate()))
            }
            _ => return None,
        };
        let name = if self.is_further_copy { self.fresh(&format!("{var}_")) } else { var.name().into() };
        let own = var.derive(&name, value.ty().unqualified(), Storage::Local);
        self.code.push(Term::declare(&own, Some(value)));
        self.vectors.insert(var.clone(), own);
        self.scopes.insert(var.clone(), self.mask.lanes.clone());
        Some(())
    }

    fn assign(&mut self, place: &Term, op: Option<BinOp>, value: &Term) -> Option<()> {
        let Some(op) = op else {
            let value = self.value_as(value, place.ty())?;
            return self.store(place, value);
        };
        let whole = Term::binary(op, place.clone().get(), value.clone());
        let value = match is_lanewise(op, whole.ty(), value) {
            true => {
                let old = self.value_as(whole.child(0), whole.ty())?;
                let new = self.applied(op, old, value, whole.ty())?;
                self.assigned_as(new, place.ty())?
            }
            false => self.value_as(&whole, place.ty())?,
        };
        self.store(place, value)
    }

    /// Whether all lanes have the same iterations of the loop.
    fn is_uniform(&self, term: &Term, header: &Loop) -> bool {
        !term.children()[..3].iter().any(|part| self.varies(part))
            && !Writes::of([&header.body]).vars.contains(&header.index)
            && !header.body.may_leave_by(&[Jump::Break])
    }

    /// The loop, with the cells that all its iterations use loaded before it and stored after it.
    fn with_cells_held(&mut self, term: &Term, header: &Loop) -> Option<()> {
        let index = self.region.level(term).filter(|_| self.mask.lanes.is_none() && self.is_uniform(term, header));
        let mut holds = false;
        let code = self.nested(|this| {
            let certain = Certain::of(&header.body, &this.accesses);
            let groups = index.map(|level| this.hold(&header.body, &certain, Some(&level.index))).unwrap_or_default();
            holds = !groups.is_empty();
            this.counted(term, header)?;
            groups.iter().for_each(|group| this.release(group));
            Some(())
        })?;
        let is_entered =
            Term::binary(header.comparison, assigned(&header.start, header.index.ty()), header.stop.clone());
        self.code.extend(if holds { vec![Term::branch(is_entered.duplicate(), code, vec![])] } else { code });
        Some(())
    }

    fn counted(&mut self, term: &Term, header: &Loop) -> Option<()> {
        let is_uniform = self.is_uniform(term, header);
        let rest = (is_uniform && self.mask.lanes.is_none()).then(|| self.along_rows(term, header)).flatten();
        self.uniform_indices.extend(is_uniform.then(|| header.index.clone()));
        let inner = self.nested(|this| {
            if is_uniform {
                return this.loop_body(&header.body, None);
            }
            this.repeated(&Repeat {
                init: Term::declare(&header.index, Some(header.start.clone())),
                condition: Term::binary(header.comparison, Term::read(&header.index), header.stop.clone()),
                advance: Term::var(&header.index).update(Some(BinOp::Add), header.step.clone()),
                body: header.body.clone(),
                tests_first: true,
            })
        })?;
        self.uniform_indices.remove(&header.index);
        let [start, stop, step] = [&header.start, &header.stop, &header.step].map(Term::duplicate);
        let start = rest.map_or(start, |rest| rest.converted(header.index.ty()));
        let plain =
            Loop { start, stop, step, body: Term::seq(inner.clone()), mode: Default::default(), ..header.clone() };
        self.code.push(if is_uniform { plain.into() } else { Term::seq(inner) });
        Some(())
    }

    fn repeated(&mut self, repeat: &Repeat) -> Option<()> {
        self.block(repeat.init.statements())?;
        let running = self.declared("running", self.current());
        let body = self.nested(|this| {
            let goes_on = |this: &mut Self| {
                if !repeat.condition.ty().is_void() {
                    let test = this.test(&repeat.condition)?;
                    this.code.push(Term::var(&running).update(Some(BinOp::BitAnd), test));
                }
                let stops = Term::unary(UnOp::Not, this.any(Term::read(&running)));
                this.code.push(Term::branch(stops, vec![Term::statement(Kind::Break)], vec![]));
                Some(())
            };
            let under_way = |is_reached| Mask { lanes: Some(running.clone()), is_reached };
            // After a `break`, no lane may be left for the advance and the test.
            let is_reached = !repeat.body.may_leave_by(&[Jump::Break]);
            this.mask = under_way(is_reached);
            if repeat.tests_first {
                goes_on(this)?;
            }
            this.mask = under_way(true);
            let body = this.nested(|this| {
                if !is_reached {
                    this.mask.lanes = Some(this.declared("mask", Term::read(&running)));
                }
                this.loop_body(&repeat.body, Some(running.clone()))
            })?;
            this.code.extend(body);
            this.mask = under_way(is_reached);
            this.block(repeat.advance.statements())?;
            if repeat.tests_first { Some(()) } else { goes_on(this) }
        })?;
        let nothing = || Term::seq(vec![]);
        let forever = Repeat {
            init: nothing(),
            condition: nothing(),
            advance: nothing(),
            body: Term::seq(body),
            tests_first: true,
        };
        self.code.push(Term::statement(Kind::Repeat(forever)));
        Some(())
    }
}

/// `a += b[i] = x` as two statements.
fn unchained(statement: &Term) -> Vec<Term> {
    let Kind::Set { place, op, value } = statement.kind() else { return vec![statement.clone()] };
    let is_plain =
        |inner: &Term| inner.descendants().all(|part| !matches!(part.kind(), Kind::Get(own) if own.as_var().is_none()));
    match value.kind() {
        Kind::Set { place: inner, .. } if is_plain(inner) && !inner.has_effects() => {
            [unchained(value), vec![place.clone().update(*op, inner.clone().get())]].concat()
        }
        _ => vec![statement.clone()],
    }
}
