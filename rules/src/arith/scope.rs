//! What the enclosing loops, branches and declarations say about the integers at one place in a function.

use super::{
    expr::{Expr, Ty},
    range::Range,
    terms::{Atoms, is_rewritable, operation},
};
use optitrust_ast::{BinOp, Kind, Loop, Path, Term, UnOp, Var, gcd};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// `small + margin <= large`, over variables that do not change while it is in scope.
#[derive(Clone)]
pub(super) struct Fact {
    pub small: Term,
    pub margin: i128,
    pub large: Term,
}

#[derive(Clone, Default)]
pub struct Scope {
    /// The variables of the function that are assigned, other than by the header of their own loop.
    assigned: Arc<BTreeSet<Var>>,
    /// The variables that may change out of sight, through a pointer or in an opaque term.
    escaped: Arc<BTreeSet<Var>>,
    /// A `goto` may enter anywhere, so nothing is learnt.
    has_labels: bool,
    /// The variables that keep their value here, with the depth of the loop that sets them.
    stable: BTreeMap<Var, (u8, Option<Range>)>,
    loops: u8,
    pub(super) facts: Vec<Fact>,
}

impl Scope {
    /// The scope of the term at `path` in `root`, which is a file or a function.
    pub fn at(root: &Term, path: &Path) -> Self {
        let mut scope = Self::default();
        for (parent, &position) in root.along(path).into_iter().zip(&path.0) {
            scope = scope.inside(parent, position).unwrap_or(scope);
            if let Kind::Seq(statements) = parent.kind() {
                statements[..position].iter().for_each(|statement| scope.pass(statement));
            }
        }
        scope
    }

    /// The scope of a part of `parent`, if it differs from this one.
    pub fn inside(&self, parent: &Term, position: usize) -> Option<Self> {
        let edited = |edit: &dyn Fn(&mut Self)| {
            let mut scope = self.clone();
            edit(&mut scope);
            Some(scope)
        };
        match (parent.kind(), position) {
            (Kind::Function(_), _) => Some(Self::of_function(parent)),
            _ if self.has_labels => None,
            (Kind::For(header), 3) => edited(&|scope| scope.enter(header)),
            (Kind::Repeat(_), 1..) => edited(&|scope| scope.loops = scope.loops.saturating_add(1)),
            (Kind::If(test, ..), 1..) => edited(&|scope| scope.assume(test, position == 1)),
            _ => None,
        }
    }

    fn of_function(function: &Term) -> Self {
        let (mut assigned, mut escaped, mut has_labels) = (BTreeSet::new(), BTreeSet::new(), false);
        for term in function.descendants() {
            assigned.extend(assigns(term).cloned());
            // A clause such as `reduction` or `linear` gives a variable other values.
            assigned.extend(term.copies().flat_map(|copy| [copy.original.clone(), copy.own.clone()]));
            for directive in term.directives() {
                let shared =
                    directive.synchronises().then(|| term.descendants().filter_map(assigns)).into_iter().flatten();
                escaped.extend(
                    directive.exposed.iter().chain(shared.filter(|var| term.free_vars().contains(var))).cloned(),
                );
            }
            match term.kind() {
                Kind::AddressOf(place) => escaped.extend(place.as_var().cloned()),
                Kind::Opaque(opaque) if !opaque.inert => {
                    escaped.extend(opaque.mentions.iter().cloned());
                    has_labels |= opaque.has_labels;
                }
                _ => {}
            }
        }
        let mut scope = Self { assigned: assigned.into(), escaped: escaped.into(), has_labels, ..Self::default() };
        for param in function.declared() {
            scope.declare(param, None);
        }
        scope
    }

    /// Moves past a statement of a block.
    pub fn pass(&mut self, statement: &Term) {
        if let Kind::Let(var, Some(init)) = statement.kind() {
            self.declare(var, Some(init));
        }
    }

    fn is_visibly_changed(&self, var: &Var) -> bool {
        var.is_automatic() && !var.ty().is_watched() && !self.escaped.contains(var) && !self.has_labels
    }

    fn declare(&mut self, var: &Var, init: Option<&Term>) {
        if !self.is_visibly_changed(var) || self.assigned.contains(var) {
            return;
        }
        let init = init.filter(|_| var.ty().as_int().is_some()).map(|init| init.clone().converted(var.ty()));
        self.stable.insert(var.clone(), (self.loops, init.as_ref().and_then(|init| self.range_of(init))));
        if let Some(init) = init.filter(|init| init.constant_value().is_none()) {
            self.record(&init, 0, &Term::read(var));
            self.record(&Term::read(var), 0, &init);
        }
    }

    fn enter(&mut self, header: &Loop) {
        self.loops = self.loops.saturating_add(1);
        let index = &header.index;
        let is_assigned = self.assigned.contains(index)
            && header.body.descendants().chain(header.stop.descendants()).any(|term| assigns(term) == Some(index));
        if self.is_visibly_changed(index) && !is_assigned {
            self.stable.insert(index.clone(), (self.loops, None));
            let test = Term::binary(header.comparison, Term::read(index), header.stop.clone());
            self.assume(&test, true);
            self.count_from_start(header);
            // With the start known, the test also bounds the stop. Its fact is recorded already.
            let recorded = self.facts.len();
            self.assume(&test, true);
            self.facts.truncate(recorded);
        }
    }

    /// An index that cannot wrap around stays on one side of its start, a whole number of steps away.
    fn count_from_start(&mut self, header: &Loop) -> Option<()> {
        let (index, int) = (Term::read(&header.index), header.index.ty().as_int()?);
        let start = header.start.clone().converted(index.ty());
        let (first, step, tested) = (self.range_of(&start)?, self.range_of(&header.step)?, self.range_of(&index)?);
        let overflow_is_undefined = int.signed && index.ty().common(header.step.ty()).same_as(index.ty());
        let next = tested.apply(BinOp::Add, step);
        let range = match () {
            () if step.lo > 0 && (overflow_is_undefined || next.hi <= int.max()) => {
                self.record(&start, 0, &index);
                tested.clamped(first.lo, int.max())
            }
            () if step.hi < 0 && (overflow_is_undefined || next.lo >= int.min()) => {
                self.record(&index, 0, &start);
                tested.clamped(int.min(), first.hi)
            }
            () => return None,
        };
        self.stable.get_mut(&header.index)?.1 =
            Some(Range::strided(range.lo, range.hi, gcd(first.stride, step.stride)));
        Some(())
    }

    /// Learns from a test that gave `outcome`.
    pub fn assume(&mut self, test: &Term, outcome: bool) {
        match (test.kind(), outcome) {
            (Kind::Unary(UnOp::Not, inner), _) => self.assume(inner, !outcome),
            (Kind::Binary(BinOp::And, a, b), true) | (Kind::Binary(BinOp::Or, a, b), false) => {
                self.assume(a, outcome);
                self.assume(b, outcome);
            }
            (Kind::Binary(op, a, b), _) if op.is_comparison() => {
                let common = a.ty().common(b.ty());
                let Some(int) = common.as_int() else { return };
                let convert = |term: &Term| match term.ty().as_int().is_some_and(|own| int.contains(own)) {
                    true => term.clone(),
                    false => term.clone().cast(&common),
                };
                let (a, b) = (convert(a), convert(b));
                match (op, outcome) {
                    (BinOp::Lt, true) | (BinOp::Ge, false) => self.order(&a, 1, &b),
                    (BinOp::Le, true) | (BinOp::Gt, false) => self.order(&a, 0, &b),
                    (BinOp::Gt, true) | (BinOp::Le, false) => self.order(&b, 1, &a),
                    (BinOp::Ge, true) | (BinOp::Lt, false) => self.order(&b, 0, &a),
                    (BinOp::Eq, true) | (BinOp::Ne, false) => {
                        self.order(&a, 0, &b);
                        self.order(&b, 0, &a);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn order(&mut self, small: &Term, margin: i128, large: &Term) {
        let (Some(low), Some(high)) = (self.range_of(small), self.range_of(large)) else { return };
        for (term, range) in
            [(small, low.clamped(low.lo, high.hi - margin)), (large, high.clamped(low.lo + margin, high.hi))]
        {
            if let Some(known) = term.as_read().and_then(|var| self.stable.get_mut(var)) {
                known.1 = Some(range);
            }
        }
        self.record(small, margin, large);
    }

    fn record(&mut self, small: &Term, margin: i128, large: &Term) {
        let is_signed = |term: &Term| Ty::of(term.ty()).is_some_and(Ty::is_signed) && self.is_stable(term);
        match (small.kind(), large.kind()) {
            (_, Kind::Binary(BinOp::Min, a, b)) => {
                [a, b].into_iter().for_each(|large| self.record(small, margin, large))
            }
            (Kind::Binary(BinOp::Max, a, b), _) => {
                [a, b].into_iter().for_each(|small| self.record(small, margin, large))
            }
            _ if is_signed(small) && is_signed(large) => {
                self.facts.push(Fact { small: small.clone(), margin, large: large.clone() });
            }
            _ => {}
        }
    }

    /// Whether the term has no effect, and the same value wherever its variables are in scope.
    pub fn is_invariant(&self, term: &Term) -> bool {
        match (term.as_read(), term.kind()) {
            (Some(var), _) if var.is_automatic() => self.stable.contains_key(var),
            (Some(var), _) => var.ty().qualifiers.constant && !var.ty().is_watched(),
            (_, Kind::Int(_) | Kind::Float(_) | Kind::SizeOf(_)) => true,
            (_, Kind::Unary(..) | Kind::Binary(..) | Kind::Cast(_) | Kind::Conditional(..)) => {
                term.children().into_iter().all(|operand| self.is_invariant(operand))
            }
            _ => false,
        }
    }

    fn is_stable(&self, term: &Term) -> bool {
        match (term.as_read(), operation(term)) {
            (Some(var), _) => self.stable.contains_key(var),
            (_, Some((_, operands, _))) => {
                term.ty().as_float().is_none() && operands.iter().all(|operand| self.is_stable(operand))
            }
            _ => matches!(term.kind(), Kind::Int(_)),
        }
    }

    /// The values that an integer term can take without overflowing.
    fn range_of(&self, term: &Term) -> Option<Range> {
        let int = Ty::of(term.ty())?.as_int()?;
        let expr = is_rewritable(term, &|_| false).then(|| Atoms::default().lower(term, self)).flatten();
        Some(expr.as_ref().map_or(Range::of(int), Expr::range).clamped(int.min(), int.max()))
    }

    pub(super) fn range(&self, var: &Var) -> Option<Range> {
        self.stable.get(var)?.1
    }

    /// How deep the innermost loop is in which an operand may change.
    pub(super) fn depth(&self, term: &Term) -> u8 {
        term.as_read().and_then(|var| self.stable.get(var)).map_or(self.loops, |known| known.0)
    }
}

/// The variable that this very node assigns, other than by declaring it.
fn assigns(term: &Term) -> Option<&Var> {
    match term.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } => place.as_var(),
        Kind::For(header) if !header.declares => Some(&header.index),
        _ => None,
    }
}
