//! Statements.

use super::{Compiled, Compiler, Label, likeness, scalar_of};
use crate::{
    code::{Instr, Statement, UNSTEADY},
    scalar::Op,
};
use optitrust_ast::{Kind, Name, Repeat, Term};
use optitrust_c::Role;

impl Compiler<'_> {
    pub(super) fn statement(&mut self, term: &Term) {
        self.located(term, |this| this.directed(term));
    }

    /// The statement without its pragmas.
    pub(super) fn plain(&mut self, term: &Term) -> Compiled<()> {
        if let Some(role) = self.unit.role(term) {
            return self.jumping(role, term);
        }
        match term.kind() {
            Kind::Repeat(repeat) => self.repeat(repeat, &mut |this| {
                this.statement(&repeat.body);
                Ok(())
            }),
            Kind::Seq(items) => {
                let outer = self.body.visible.len();
                items.iter().for_each(|item| self.statement(item));
                self.body.visible.truncate(outer);
                Ok(())
            }
            Kind::Let(var, value) => {
                if value.is_some() && var.is_automatic() {
                    self.reach(term);
                }
                self.declaration(var, value.as_ref())
            }
            Kind::If(condition, yes, no) => {
                let (test, text) = (self.truth(condition)?, likeness([condition]));
                let arm = |this: &mut Self, arm: &Term, text: u64| {
                    this.body.context.push(text);
                    this.statement(arm);
                    this.body.context.pop();
                    Ok(())
                };
                self.choose(test, |this| arm(this, yes, text), |this| arm(this, no, !text))
            }
            Kind::Break | Kind::Continue => {
                let target =
                    if matches!(term.kind(), Kind::Break) { self.body.on_break } else { self.body.on_continue };
                self.reach(term);
                self.jump(target.ok_or("a jump out of an OpenMP construct")?);
                Ok(())
            }
            Kind::Return(value) => {
                let (end, result) = self.body.on_return.clone().ok_or("a jump out of an OpenMP construct")?;
                self.reach(term);
                if let Some(value) = value {
                    let value = self.value(value)?;
                    self.write(&result, value)?;
                }
                self.jump(end);
                Ok(())
            }
            Kind::TypeDef(definition) => self.fix_lengths(&definition.ty),
            Kind::Opaque(opaque) if opaque.inert => Ok(()),
            _ => {
                if !super::library::is_hint(term) {
                    self.reach(term);
                }
                self.effect(term)
            }
        }
    }

    pub(super) fn reach(&mut self, term: &Term) {
        let text = likeness([term]);
        let (pc, span) = (self.here(), self.program.spans[self.site as usize].clone());
        self.emit(Instr::Reach(self.program.statements.len() as u32));
        self.program.statements.push(Statement { pc, span, text, context: self.body.context.clone() });
    }

    /// The test stands before the body and again after it, so that a second round is a way of its own.
    pub(super) fn repeat(&mut self, repeat: &Repeat, body: &mut dyn FnMut(&mut Self) -> Compiled<()>) -> Compiled<()> {
        let (outer, visible) = ((self.body.on_break, self.body.on_continue), self.body.visible.len());
        for init in repeat.init.statements() {
            match init.kind() {
                Kind::Let(var, value) => self.declaration(var, value.as_ref())?,
                _ => self.effect(init)?,
            }
        }
        let (start, next, end, control) = (self.label(), self.label(), self.label(), self.register());
        let test = |this: &mut Self, on: bool, target: Label| {
            let from = this.here();
            let test = match repeat.condition.statements() {
                [] => this.constant(1),
                _ => this.truth(&repeat.condition)?,
            };
            this.branch(test, on, target, control);
            this.program.repeats.push(from..this.here());
            Compiled::Ok(())
        };
        if repeat.tests_first {
            test(self, false, end)?;
        }
        let leaves = repeat.body.descendants().any(|part| matches!(part.kind(), Kind::Break | Kind::Continue));
        self.body.controls.push(if leaves { UNSTEADY } else { control });
        self.body.context.push(likeness([&repeat.init, &repeat.condition, &repeat.advance]));
        (self.body.on_break, self.body.on_continue) = (Some(end), Some(next));
        self.bind(start);
        let compiled = body(self);
        (self.body.on_break, self.body.on_continue) = outer;
        self.body.context.pop();
        self.bind(next);
        compiled.and_then(|()| self.effect(&repeat.advance)).and_then(|()| test(self, true, start))?;
        self.body.controls.pop();
        self.bind(end);
        self.body.visible.truncate(visible);
        Ok(())
    }

    fn named_label(&mut self, name: &Name) -> Label {
        if !self.body.named_labels.contains_key(name) {
            let label = self.label();
            self.body.named_labels.insert(name.clone(), label);
        }
        self.body.named_labels[name]
    }

    fn jumping(&mut self, role: &Role, term: &Term) -> Compiled<()> {
        let parts = term.statements();
        let label = match role {
            Role::Value => return self.value(term).map(drop),
            Role::Switch => return self.switch(&parts[0], &parts[1]),
            Role::Goto(name) => {
                self.reach(term);
                let label = self.named_label(name);
                self.jump(label);
                return Ok(());
            }
            Role::Label(name) => self.named_label(name),
            Role::Case(_) => *self.body.cases.get(&term.id()).ok_or("this `case`")?,
        };
        self.bind(label);
        parts.iter().for_each(|part| self.statement(part));
        Ok(())
    }

    fn switch(&mut self, subject: &Term, body: &Term) -> Compiled<()> {
        let value = self.value(subject)?;
        let (ty, value) = (scalar_of(&value.ty.promoted())?, value.regs[0]);
        let (end, control) = (self.label(), self.register());
        let (mut otherwise, mut pending) = (end, vec![body]);
        while let Some(part) = pending.pop() {
            match self.unit.role(part) {
                Some(Role::Switch) => continue,
                Some(Role::Case(range)) => {
                    let label = self.label();
                    self.body.cases.insert(part.id(), label);
                    let holds = range.map(|(first, last)| {
                        self.program.integers.push(first as i64);
                        let [low, high] = [first, last].map(|bound| self.constant(ty.wrap(bound as u64)));
                        if first == last {
                            return self.arithmetic(Op::Eq, ty, value, low);
                        }
                        let [above, below] =
                            [(low, value), (value, high)].map(|(a, b)| self.arithmetic(Op::Le, ty, a, b));
                        self.operate(Op::And, crate::scalar::Scalar::Bool, above, below)
                    });
                    match holds {
                        Some(holds) => self.branch(holds, true, label, control),
                        None => otherwise = label,
                    }
                }
                _ => {}
            }
            pending.extend(part.children().into_iter().rev());
        }
        self.jump(otherwise);
        let outer = self.body.on_break.replace(end);
        self.body.controls.push(UNSTEADY);
        self.statement(body);
        self.body.controls.pop();
        self.body.on_break = outer;
        self.bind(end);
        Ok(())
    }
}
