//! Blocks, declarations, branches and jumps.

use super::{Value, Walker, memory};
use crate::{Base, Condition, Exit, Location, Mode, Symbol, Writes};
use optitrust_ast::{Kind, Term, Type, Var};

impl Walker<'_> {
    pub(super) fn block(&mut self, statements: &[Term]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, term: &Term) {
        if self.accesses.len() > super::MAX_ACCESSES {
            return;
        }
        let outer = self.is_recording().then(|| std::mem::replace(&mut self.statement, term.clone()));
        let run = if term.directives().is_empty() { Self::run_statement } else { Self::run_governed };
        self.at_point(term, |walker| (run(walker, term), None));
        if let Some(outer) = outer {
            self.statement = outer;
        }
    }

    pub(super) fn run_statement(&mut self, term: &Term) {
        let is_test = self
            .loops
            .last()
            .is_some_and(|level| matches!(level.term.kind(), Kind::Repeat(repeat) if repeat.condition.is(term)));
        match term.kind() {
            Kind::Seq(statements) => self.block(statements),
            Kind::Let(var, init) => self.declare(term, var, init.as_ref()),
            Kind::If(test, yes, no) => self.branch(term, test, yes, no),
            Kind::For(_) | Kind::Repeat(_) => self.run_loop(term),
            Kind::Break | Kind::Continue | Kind::Return(_) => {
                let result = term.children().first().map(|result| self.value(result));
                if let Kind::Return(_) = term.kind() {
                    self.note_exit(term, result);
                }
                self.leave(term);
                if self.is_checking() {
                    self.assume(Condition::FALSE);
                }
            }
            Kind::Function(_) | Kind::TypeDef(_) => {}
            Kind::Set { place, op, value } => drop(self.assign(place, *op, value, !is_test)),
            Kind::Increment { place, down, postfix } => drop(self.increment(place, *down, *postfix, !is_test)),
            _ => drop(self.value(term)),
        }
    }

    pub(super) fn leave(&mut self, term: &Term) {
        self.may_be_skipped = true;
        if self.is_recording() {
            let is_local = matches!(term.kind(), Kind::Break | Kind::Continue);
            let of_loop = self.loops.last().filter(|_| is_local).map(|level| level.term.id());
            self.exits.push(Exit { term: term.clone(), of_loop });
        }
    }

    pub(super) fn touch_everything(&mut self, term: &Term) {
        self.record(Location::whole(Base::Everything), Mode::Update, &Type::void(), term);
    }

    fn declare(&mut self, term: &Term, var: &Var, init: Option<&Term>) {
        if !var.is_automatic() {
            return;
        }
        var.ty().lengths().into_iter().for_each(|length| drop(self.value(length)));
        if self.is_in_region {
            self.frame.depths.insert(var.clone(), self.depth());
        }
        self.forget(var, false);
        self.note_variable(term, var, init.is_some());
        let Some(init) = init else { return };
        let value = self.value(init);
        let value = self.convert(value, init, var.ty(), None);
        self.bind(var, value);
        self.record(self.object(var), Mode::Write, var.ty(), term);
    }

    /// Gives a variable its first value. If it keeps that value, its name serves where the value has no C of its own.
    pub(super) fn bind(&mut self, var: &Var, value: Value) {
        if !self.frame.variables.is_register(var) {
            return self.note_escape(&Term::var(var), &value);
        }
        let is_kept =
            self.frame.call.is_none() && !self.is_checking() && !self.frame.variables.writes.vars.contains(var);
        let is_nameless = match &value {
            Value::Number(number) => !number.symbols().iter().all(Symbol::has_term),
            // New accesses to its cells must go through it, and not through the pointer that it was made from.
            Value::Pointer(_) if var.ty().qualifiers.restrict && !self.is_in_region => true,
            Value::Pointer(Location { base: Base::Pointer { value: base, origin: None }, .. }) => {
                !base.has_term() && !base.is_of_rows()
            }
            Value::Pointer(_) => false,
        };
        let value = match is_nameless {
            true if is_kept => {
                let inputs = Vec::from_iter(value.symbols());
                let depth = if self.frame.variables.is_allocated(var) { self.depth() } else { 0 };
                let symbol =
                    Symbol::new(crate::Meaning::Var(var.clone()), depth, var.ty(), Some(Term::read(var)), inputs);
                memory::value_of(symbol, self.origin(var))
            }
            _ => value,
        };
        self.frame.values.insert(var.clone(), value);
    }

    fn branch(&mut self, term: &Term, test: &Term, yes: &Term, no: &Term) {
        if let Some(split) = self.is_checking().then(|| self.split_test(test, yes, no)).flatten() {
            return self.statement(&split);
        }
        let test = self.test(test);
        if self.is_checking() {
            return self.branch_exactly(term, test, yes, no);
        }
        let was_skipped = self.may_be_skipped;
        let skips = [(yes, test.clone()), (no, !test.clone())].map(|(block, test)| {
            self.may_be_skipped = was_skipped;
            self.provided(test, |walker| walker.statement(block));
            self.may_be_skipped
        });
        self.forget_all(&Writes::of([term]));
        self.may_be_skipped = skips[0] || skips[1];
        if yes.ends_in_jump() {
            self.assume(!test);
        }
    }

    /// Runs code that is reached only if `test` holds. The caller forgets what that code assigns.
    pub(super) fn provided<T>(&mut self, test: Condition, run: impl FnOnce(&mut Self) -> T) -> T {
        let (context, values) = (self.context.clone(), self.frame.values.clone());
        self.assume(test);
        let result = run(self);
        (self.context, self.frame.values) = (context, values);
        result
    }
}
