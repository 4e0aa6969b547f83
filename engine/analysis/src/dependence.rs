//! Pairs of accesses whose order matters.

use crate::{Access, Affine, Assumption, Base, Condition, Mode, Proof, Region, Symbol, overlap::Overlap};
use optitrust_ast::Diagnostic;
use std::collections::BTreeSet;

/// An instance of each of two accesses. The second's symbols are its own, but for those that `shared` loops fix.
pub struct Pair<'a> {
    pub first: &'a Access,
    pub second: &'a Access,
    /// How many of the region's loops, from the outermost, are in the same iteration for both.
    pub shared: usize,
}

impl Pair<'_> {
    pub fn second_symbol(&self, symbol: &Symbol) -> Symbol {
        symbol.in_second(self.shared)
    }

    /// A value as the second instance has it.
    pub fn in_second(&self, value: &Affine) -> Affine {
        value.map(&|symbol| Affine::symbol(self.second_symbol(symbol)))
    }

    /// Both instances exist.
    pub fn domain(&self) -> Condition {
        self.second.domain.map(&|symbol| Affine::symbol(self.second_symbol(symbol))) & &self.first.domain
    }

    /// Holds whenever both instances exist and touch one cell of their common base. The caller assumes the premises.
    pub fn overlap(&self, proof: &mut Proof) -> Condition {
        let domain = self.domain();
        let mut overlap = Overlap { pair: self, domain: &domain, proof: Proof::detached(), splits_constants: false };
        let same_cell = overlap.condition();
        proof.assume(overlap.proof.assumptions());
        same_cell & domain
    }

    /// How much later the second instance is in its loop at `level` (from 0) than the first is in its own.
    pub fn distance(&self, level: usize) -> Affine {
        self.in_second(&self.second.loops[level].time) - &self.first.loops[level].time
    }

    /// How many loops are around both accesses.
    pub fn common_loops(&self) -> usize {
        self.first.loops.iter().zip(&self.second.loops).take_while(|(a, b)| std::sync::Arc::ptr_eq(a, b)).count()
    }

    /// The second instance comes later in a nest of these loops, outermost first.
    pub fn is_later_in(&self, levels: impl IntoIterator<Item = usize>) -> Condition {
        let distances: Vec<Affine> = levels.into_iter().map(|level| self.distance(level)).collect();
        Condition::any((0..distances.len()).map(|carrier| {
            Condition::all(distances[..carrier].iter().map(|outer| outer.equals(0))) & distances[carrier].above(0)
        }))
    }

    /// The second instance comes earlier in a nest of these loops, outermost first.
    pub fn is_earlier_in(&self, levels: impl IntoIterator<Item = usize>) -> Condition {
        let distances: Vec<Affine> = levels.into_iter().map(|level| self.distance(level)).collect();
        Condition::any((0..distances.len()).map(|carrier| {
            Condition::all(distances[..carrier].iter().map(|outer| outer.equals(0))) & distances[carrier].below(0)
        }))
    }
}

/// Two accesses that may touch one cell in instances whose order a step would change.
#[derive(Clone, Debug)]
pub struct Dependence {
    pub first: Access,
    pub second: Access,
    /// The bases differ, but may be the same memory.
    pub is_by_overlap: bool,
}

impl Dependence {
    /// A refusal that shows both accesses. `consequence` ends the sentence "..., and the step would".
    pub fn refusal(&self, consequence: &str) -> Diagnostic {
        let (first, second) = (&self.first, &self.second);
        let (name, other) = (first.name(), second.name());
        let is_unknown = |access: &Access| matches!(access.location.base, Base::World | Base::Everything);
        let unknown = [first, second].into_iter().find(|access| is_unknown(access));
        let is_sum = matches!((first.mode, second.mode), (Mode::Accumulate(a), Mode::Accumulate(b)) if a == b);
        let (reason, advice) = match unknown {
            Some(access) => (
                format!("the order of {} matters", access.name()),
                "move the access out of the loop; for a call, give its definition with `--with` or a contract on its prototype".into(),
            ),
            None if self.is_by_overlap => (
                format!("{name} and {other} may overlap, in a way that a run-time test cannot rule out"),
                "if they never overlap, declare the pointers `restrict` or pass `--assume-no-alias`".into(),
            ),
            None if is_sum && first.ty.as_int().is_some() && !(first.term.is_place() && second.term.is_place()) => (
                format!("a called function accumulates into {name}"),
                "inline the call with `Function.inline` first".into(),
            ),
            None if is_sum && first.ty.as_float().is_some() => (
                format!("{name} is a floating-point reduction whose rounding depends on the order"),
                "`--fp relaxed` allows a reduction to be reordered".into(),
            ),
            None => (
                format!("there is a dependence through {name}"),
                format!("the step is legal only if these accesses to {name} keep their order or never touch the same cell"),
            ),
        };
        let verb = |access: &Access| match access.mode {
            _ if is_unknown(access) => "has effects".into(),
            Mode::Read => format!("reads {}", access.name()),
            Mode::Write => format!("writes {}", access.name()),
            _ => format!("updates {}", access.name()),
        };
        let refusal = Diagnostic::refused(format!("{reason}, and the step would {consequence}")).help(advice);
        let shown = |access: &'_ Access| {
            if access.term.span().is_some() { access.term.clone() } else { access.statement.clone() }
        };
        match first.term.is(&second.term) {
            true => refusal.at(&shown(first), format!("this {} in more than one iteration", verb(first))),
            false => refusal
                .at(&shown(first), format!("first this {}", verb(first)))
                .at(&shown(second), format!("later this {}", verb(second))),
        }
    }
}

impl Region {
    /// Proves that no access in `firsts` conflicts with one in `seconds`, in instances that are in the same iteration
    /// of the first `shared` loops and satisfy `when`. Reductions that may be reordered are added to the proof.
    pub fn forbid<'a>(
        &self,
        firsts: impl IntoIterator<Item = &'a Access>,
        seconds: impl IntoIterator<Item = &'a Access>,
        shared: usize,
        when: &dyn Fn(&Pair) -> Condition,
        proof: &mut Proof,
    ) -> Result<(), Box<Dependence>> {
        proof.assume(self.premises().iter().cloned());
        let (firsts, seconds) = (distinct(firsts), distinct(seconds));
        // A test of overlap serves all the accesses that touch the same cells.
        let (mut guarded, first_cells, second_cells) = (BTreeSet::new(), same_cells(&firsts), same_cells(&seconds));
        for (first, &own) in firsts.iter().zip(&first_cells) {
            for (second, &other) in seconds.iter().zip(&second_cells) {
                if !first[0].mode.writes() && !second[0].mode.writes() || guarded.contains(&(own, other)) {
                    continue;
                }
                let pair = Pair { first: first[0], second: second[0], shared };
                match self.separate(&pair, when, proof) {
                    Ok(Apart::ByTest) => drop(guarded.insert((own, other))),
                    Err(found) if !found.is_by_overlap && self.commute(pair.first, pair.second) => {
                        for access in first.iter().chain(second) {
                            proof.reorder(access);
                        }
                    }
                    Ok(Apart::InThisPair) => {}
                    Err(found) => return Err(found),
                }
            }
        }
        Ok(())
    }

    /// Whether the two accumulate into cells in an order that does not matter.
    pub fn commute(&self, a: &Access, b: &Access) -> bool {
        let is_exact = a.ty.as_int().is_some();
        // A sum in a called function cannot be made to wrap.
        let is_in_place = |access: &Access| access.term.is_place();
        let is_extremum = |access: &Access| access.term.as_var().is_some_and(|var| self.exact_extrema.contains(var));
        matches!(a.mode, Mode::Accumulate(_))
            && a.mode == b.mode
            && a.ty.same_as(&b.ty)
            && if is_exact {
                is_in_place(a) && is_in_place(b)
            } else {
                self.relaxed || is_extremum(a) && is_extremum(b)
            }
    }

    fn separate(
        &self,
        pair: &Pair,
        when: &dyn Fn(&Pair) -> Condition,
        proof: &mut Proof,
    ) -> Result<Apart, Box<Dependence>> {
        let (first, second) = (pair.first, pair.second);
        let (a, b) = (&first.location.base, &second.location.base);
        let is_fresh = |base: &Base| match base {
            Base::Pointer { origin, .. } => origin.as_ref().is_some_and(|var| self.aliases.variables.is_allocated(var)),
            _ => true,
        };
        let is_same_base = a == b && (a.depth() <= pair.shared || is_fresh(a));
        if is_same_base && first.location.interleaves_with(&second.location) {
            return Ok(Apart::InThisPair);
        }
        let is_typed_apart = || self.aliases.differ_in_type(first, second);
        if !is_same_base
            && (self.aliases.are_apart(a, b) || is_typed_apart() && (first.keeps_its_type() || second.keeps_its_type()))
        {
            return Ok(Apart::InThisPair);
        }
        let when = when(pair);
        if when == Condition::FALSE {
            return Ok(Apart::InThisPair);
        }
        let domain = pair.domain();
        let found =
            |is_by_overlap| Box::new(Dependence { first: first.clone(), second: second.clone(), is_by_overlap });
        if is_same_base {
            let same_object = Condition::all((pair.shared..a.depth()).map(|level| pair.distance(level).equals(0)));
            let problem = when & same_object & &domain;
            for splits_constants in [false, true] {
                let mut overlap = Overlap { pair, domain: &domain, proof: Proof::detached(), splits_constants };
                if (overlap.condition() & &problem).is_impossible() {
                    // The rows' guard is not needed if the instances do not exist.
                    if !overlap.proof.assumptions().is_empty() && !problem.is_impossible() {
                        proof.assume(overlap.proof.assumptions());
                    }
                    return Ok(Apart::InThisPair);
                }
            }
            return Err(found(false));
        }
        if (when & domain).is_impossible() || self.are_assumed_apart(a, b) {
            return Ok(Apart::InThisPair);
        }
        match first.footprint().zip(second.footprint()) {
            Some((a, b)) if a.base != b.base => {
                proof.assume([Assumption::Disjoint(a, b)]);
                Ok(Apart::ByTest)
            }
            _ if is_typed_apart() => Ok(Apart::InThisPair),
            _ => Err(found(a.var().is_none() || a.var() != b.var())),
        }
    }
}

enum Apart {
    InThisPair,
    /// The guard tests that they share no cell in any instances.
    ByTest,
}

/// For each group, the number of an earlier one nearby that has the same footprint, or else its own.
fn same_cells(groups: &[Vec<&Access>]) -> Vec<usize> {
    let mut numbers: Vec<usize> = vec![];
    for (number, own) in groups.iter().map(|group| group[0]).enumerate() {
        let is_alike = |&earlier: &usize| {
            let other = groups[earlier][0];
            other.location == own.location && other.domain == own.domain && other.is_certain == own.is_certain
        };
        numbers.push((0..number).rev().take(16).find(is_alike).map_or(number, |earlier| numbers[earlier]));
    }
    numbers
}

/// The accesses, with those that no question can tell apart grouped.
fn distinct<'a>(accesses: impl IntoIterator<Item = &'a Access>) -> Vec<Vec<&'a Access>> {
    let mut groups: Vec<Vec<&Access>> = vec![];
    for access in accesses {
        let is_alike = |other: &Access| {
            other.statement.is(&access.statement)
                && (other.mode, &other.location, &other.domain) == (access.mode, &access.location, &access.domain)
                && other.loops.last().map(std::sync::Arc::as_ptr) == access.loops.last().map(std::sync::Arc::as_ptr)
                && other.term.is_place() == access.term.is_place()
        };
        match groups.iter_mut().rev().take(64).find(|group| is_alike(group[0])) {
            Some(group) => group.push(access),
            None => groups.push(vec![access]),
        }
    }
    groups
}
