//! Evaluating the program's own expressions earlier than it does, without a trap or a stray read.

use super::{Guard, inputs::Needs};
use optitrust_analysis::{Access, Assumption, Base, Condition, Meaning, Proof, Symbol, Writes, defined};
use optitrust_ast::{BinOp, IntType, Kind, Term, Type, UnOp, Var};

impl Guard<'_> {
    /// A term that the guard may evaluate, with the value that `source` has wherever the site evaluates that.
    pub(super) fn made_safe(&mut self, source: &Term) -> Option<(Term, Needs)> {
        if let Kind::Call(callee, arguments) = source.kind()
            && callee.as_var().is_some_and(|function| function.name() == "__builtin_isfinite")
        {
            let (value, needs) = self.made_safe(arguments.first()?)?;
            return Some((Term::call(callee.duplicate(), vec![value]), needs));
        }
        let is_register = |var: &Var| self.variables.is_register(var);
        let vars = source.free_vars();
        if vars.iter().any(|var| !self.is_in_scope(var) || is_register(var) && self.assigned.contains(var)) {
            return None;
        }
        let reads_memory = |part: &Term| match part.kind() {
            Kind::Get(place) => !place.as_var().is_some_and(is_register),
            other => matches!(other, Kind::Call(..)),
        };
        let (mut needs, is_evaluated) = (Needs::default(), self.is_surely_evaluated(source));
        if source.descendants().any(reads_memory) {
            self.check_reads(source, is_evaluated, &mut needs)?;
        }
        let value = if is_evaluated { source.duplicate() } else { harmless(source, &mut needs.tests)? };
        Some((value, needs))
    }

    /// Whether the function evaluates the term on its way to the site, or first thing in it, with the same operands.
    fn is_surely_evaluated(&self, source: &Term) -> bool {
        let site = self.site;
        let path = site.block.child(site.start);
        let first = site.old(self.old).first();
        if first.is_some_and(|statement| evaluates(statement, source)) {
            return true;
        }
        let vars = source.free_vars();
        let reads_cells = source.descendants().any(|part| matches!(part.kind(), Kind::Index(..) | Kind::Deref(_)));
        let disturbs = |statement: &Term| {
            let writes = Writes::of([statement]);
            let stores = writes.has_calls
                || !writes.types.is_empty()
                || writes.vars.iter().any(|var| !self.variables.is_register(var));
            writes.has_labels || !writes.vars.is_disjoint(&vars) || reads_cells && stores
        };
        for (ancestor, &position) in self.old.along(&site.block).into_iter().zip(&path.0).rev() {
            let earlier = match ancestor.kind() {
                Kind::Seq(statements) => &statements[..position],
                Kind::For(_) | Kind::Repeat(_) => std::slice::from_ref(ancestor),
                _ => &[],
            };
            for statement in earlier.iter().rev() {
                if disturbs(statement) {
                    return false;
                }
                if evaluates(statement, source) {
                    return true;
                }
            }
        }
        false
    }

    /// Finds when the term's reads are safe and their cells unchanged, by analysing it as the site's first statement.
    fn check_reads(&mut self, source: &Term, is_evaluated: bool, needs: &mut Needs) -> Option<()> {
        let (site, probe) = (self.site, source.duplicate());
        let function = site.replace(self.old, site.start, vec![probe.clone()]);
        let (first, count) = (site.block.child(site.start), site.old_end - site.start + 1);
        let region = self.baseline.region_in(&function, &first, count).ok()?;
        let own = region.accesses_in(&probe);
        let mut proof = Proof::detached();
        for read in own {
            let is_variable = matches!(read.location.base, Base::Object { .. }) && read.location.symbols().is_empty();
            if read.mode.writes() || !region.is_unchanged(read, true, &mut proof) {
                return None;
            }
            if !is_variable && !is_evaluated {
                let context = defined((*region.point(&probe).context).clone(), []);
                let is_ordinary = |access: &&Access| !matches!(access.location.base, Base::World | Base::Everything);
                let later = region.accesses()[own.len()..].iter().take_while(is_ordinary);
                let mut same = later.filter(|access| access.is_certain && access.location == read.location);
                needs.conditions.push(same.find_map(|access| self.when_made(access, &context))?);
            }
        }
        for assumption in proof.assumptions() {
            let Assumption::Disjoint(a, b) = assumption else { return None };
            needs.pairs.push((a, b));
        }
        Some(())
    }

    /// A condition that the guard can test, under which the access happens.
    pub(super) fn when_made(&mut self, access: &Access, context: &Condition) -> Option<Condition> {
        let is_loose = |symbol: &Symbol| {
            symbol.depth() > 0
                && !symbol.is_index()
                && !matches!(symbol.meaning(), Meaning::Op(BinOp::Min | BinOp::Max, ..))
        };
        if access.domain.symbols().iter().any(is_loose) {
            return None;
        }
        let happens = access.domain.clone().hiding(|symbol| symbol.depth() > 0);
        let happens = happens.simplified(&defined(context.clone(), happens.symbols()))?;
        let happens = self.translated(&happens);
        (happens != Condition::FALSE && happens.symbols().iter().all(|symbol| self.is_input(symbol))).then_some(happens)
    }
}

/// Whether starting `term` always evaluates `wanted`, before any call or store.
fn evaluates(term: &Term, wanted: &Term) -> bool {
    let parts = match term.kind() {
        _ if term.same_as(wanted) => return true,
        Kind::For(header) if !wanted.mentions(&header.index) => vec![&header.start, &header.stop],
        Kind::If(test, ..) | Kind::Conditional(test, ..) | Kind::Binary(BinOp::And | BinOp::Or, test, _) => vec![test],
        Kind::For(_) | Kind::Seq(_) | Kind::Repeat(_) => vec![],
        _ => term.children(),
    };
    parts.iter().all(|part| part.same_as(wanted) || !part.has_effects())
        && parts.iter().any(|part| evaluates(part, wanted))
}

/// The term with arithmetic that cannot overflow, given `tests`. Its value is the same wherever the term has one.
fn harmless(term: &Term, tests: &mut Vec<Term>) -> Option<Term> {
    if optitrust_analysis::is_speculable(term) || term.constant_value().is_some() {
        return Some(term.duplicate());
    }
    let mut is_safe = true;
    let new = term.with_fresh_id().map_children(|child| {
        harmless(child, tests).unwrap_or_else(|| {
            is_safe = false;
            child.clone()
        })
    });
    let int = term.ty().as_int();
    let is_signed = int.is_some_and(|int| int.signed);
    let natural =
        Type::from(if int.is_some_and(|int| int.bits > 32) { IntType::UNSIGNED_LONG } else { IntType::UNSIGNED });
    match new.kind() {
        _ if !is_safe || int.is_some_and(|int| int.bits > 64) => None,
        Kind::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right) if is_signed => {
            let right = if right.constant_value().is_some_and(|value| value >= 0) {
                right.clone()
            } else {
                right.clone().cast(&natural)
            };
            Some(Term::binary(*op, left.clone().cast(&natural), right).cast(term.ty()))
        }
        Kind::Unary(UnOp::Neg, operand) if is_signed => {
            Some(Term::unary(UnOp::Neg, operand.clone().cast(&natural)).cast(term.ty()))
        }
        Kind::Binary(BinOp::Div | BinOp::Rem, _, divisor) if int.is_some() => {
            tests.push(Term::binary(BinOp::Gt, divisor.duplicate(), Term::int(0)));
            Some(new)
        }
        Kind::Binary(op @ (BinOp::Shl | BinOp::Shr), left, count) => {
            let width = Term::int(int?.bits.into());
            tests.push(Term::binary(BinOp::Lt, count.duplicate().cast(&IntType::UNSIGNED_LONG.into()), width));
            Some(match op {
                BinOp::Shl => Term::binary(*op, left.clone().converted(&natural), count.clone()).converted(term.ty()),
                _ => new,
            })
        }
        Kind::Cast(operand) if int.is_some() && operand.ty().as_float().is_some() => None,
        Kind::Get(place) if place.ty().is_watched() => None,
        Kind::Call(..) | Kind::Opaque(_) | Kind::Set { .. } | Kind::Increment { .. } => None,
        _ => Some(new),
    }
}
