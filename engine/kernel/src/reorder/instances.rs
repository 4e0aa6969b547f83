//! The instances of statements: each old one runs exactly once, and those that conflict keep their order.

use super::{
    fault,
    scaffold::{Layout, Part, time_in},
    scopes::is_local_type,
    values::Run,
};
use crate::{
    Edit,
    effects::Effects,
    motion::{is_harmless, refuse_exits, refuse_skippable},
};
use optitrust_analysis::{Affine, Condition, Proof, Region, Symbol, defined};
use optitrust_ast::{Diagnostic, Kind, Result, Term};

pub(super) struct Instances<'a> {
    parts: &'a [Part<'a>],
    runs: Vec<Run>,
    context: &'a Condition,
}

impl<'a> Instances<'a> {
    /// Copies that follow each other as the iterations did are taken for one loop, however many they are.
    pub fn new(layout: &'a Layout, runs: Vec<Run>, context: &'a Condition) -> Self {
        let mut rolled: Vec<(Run, Option<Affine>)> = vec![];
        for run in runs {
            let step = layout.parts[run.part].loops.first().map_or(0, |outer| outer.range.step);
            match (rolled.last_mut(), run.single.clone()) {
                (Some((first, Some(last))), Some(own)) if first.part == run.part && last.clone() + step == own => {
                    *last = own
                }
                (_, own) => rolled.push((run, own)),
            }
        }
        let runs = rolled.into_iter().map(|(run, last)| match run.single.clone().zip(last) {
            Some((first, last)) if first != last => {
                let range = layout.parts[run.part].loops[0].range;
                let (index, sign) = (Affine::symbol(range.index.clone()), range.step.signum());
                let distance = (index - &first) * sign;
                let domain = distance.between(0, (last - first) * sign) & distance.modulo(range.step.abs()).equals(0);
                Run { domain, time: vec![run.time[0].clone(), time_in(range), run.time[0].clone()], ..run }
            }
            _ => run,
        });
        Self { parts: &layout.parts, runs: runs.collect(), context }
    }

    /// Most questions need no context, and are then small and the same each time.
    fn is_impossible(&self, condition: Condition) -> bool {
        defined(condition.clone(), []).is_impossible()
            || *self.context != Condition::TRUE && defined(condition & self.context, []).is_impossible()
    }

    fn implies(&self, premise: &Condition, goal: &Condition) -> bool {
        let follows =
            |part: &Condition| premise.conjuncts().contains(part) || self.is_impossible(!part.clone() & premise);
        goal.conjuncts().iter().all(follows)
    }

    pub fn require_bijection(&self) -> Result<()> {
        for (position, part) in self.parts.iter().enumerate() {
            let differs = |how: &str| {
                Diagnostic::refused("the new bounds cannot describe exactly the same iterations")
                    .at(part.loops.first().map_or(part.statements[0], |outer| outer.term), format!("here, {how}"))
            };
            let (runs, domain) = (Vec::from_iter(self.runs.iter().filter(|run| run.part == position)), part.domain());
            if !runs.iter().all(|run| self.implies(&run.domain, &domain)) {
                return Err(differs("one might be added"));
            }
            let covered: Option<Vec<Condition>> = runs.iter().map(|run| run.old_instances()).collect();
            if !covered.is_some_and(|covered| self.implies(&domain, &Condition::any(covered))) {
                return Err(differs("one might be left out"));
            }
            let mut pairs =
                runs.iter().enumerate().flat_map(|(count, run)| runs[..count].iter().map(move |other| (run, other)));
            if !runs.iter().all(|run| self.is_impossible(run.repeats()))
                || !pairs.all(|(a, b)| self.is_impossible(a.domain.clone() & &b.domain))
            {
                return Err(differs("one might run twice"));
            }
        }
        Ok(())
    }

    pub fn require_order(&self, edit: &mut Edit, region: &Region, consequence: &str, proof: &mut Proof) -> Result<()> {
        let mut is_changed = false;
        for (first, second) in self.runs.iter().flat_map(|first| self.runs.iter().map(move |second| (first, second))) {
            let Some((shared, overtakes)) = self.overtaking(first, second) else { continue };
            let [earlier, later] = [first, second].map(|run| &self.parts[run.part]);
            let accesses = |part: &Part| Vec::from_iter(part.statements.iter().flat_map(|it| region.accesses_in(it)));
            let sums = proof.reordered().len();
            region
                .forbid(accesses(earlier), accesses(later), shared, &|_| overtakes.clone(), proof)
                .map_err(|found| found.refusal(consequence))?;
            // A sum is made to wrap where it stands, which is in one place only.
            if proof.reordered().len() > sums && !(self.is_whole(first) && self.is_whole(second)) {
                return Err(fault("the copies of a sum would change their order"));
            }
            require_no_jump_passed(edit, region, earlier, later)?;
            is_changed = true;
        }
        if is_changed {
            edit.note_usage(region);
        }
        Ok(())
    }

    /// Whether no other piece has a share of its part.
    fn is_whole(&self, run: &Run) -> bool {
        run.single.is_none() && self.runs.iter().filter(|other| other.part == run.part).count() == 1
    }

    /// When an instance of `second` came after one of `first`, and now comes before it; `None` if never. Such instances
    /// are in one iteration of some outer loops, whose number comes first.
    fn overtaking(&self, first: &Run, second: &Run) -> Option<(usize, Condition)> {
        let [old_first, old_second] = [first, second].map(|run| self.parts[run.part].time());
        let is_kept = |level: &usize| {
            let loops =
                [&old_first, &old_second, &first.time, &second.time].map(|time| time.get(2 * level..2 * level + 2));
            matches!(loops, [Some(a), Some(b), Some(c), Some(d)] if a == b && c == d && a[1] == c[1])
        };
        let shared = (0..).take_while(is_kept).count();
        let other = |symbol: &Symbol| Affine::symbol(symbol.in_second(shared));
        let in_second = |time: &[Affine]| Vec::from_iter(time.iter().map(|part| part.map(&other)));
        let (before, after) =
            (precedes(&old_first, &in_second(&old_second)), precedes(&in_second(&second.time), &first.time));
        let cases = before.iter().flat_map(|before| after.iter().map(move |after| before.clone() & after));
        let overtakes = Condition::any(cases.filter(|case| !case.is_impossible()));
        // The old indices alone say when a piece runs, if it has no others and runs all the iterations.
        let link = |run: &Run| match run.indices.is_empty() && self.is_whole(run) {
            true => Condition::TRUE,
            false => defined(run.domain.clone(), []),
        };
        let links = link(first) & link(second).map(&other);
        let is_possible = overtakes != Condition::FALSE
            && (links == Condition::TRUE || !self.is_impossible(overtakes.clone() & &links));
        is_possible.then(|| (shared, overtakes & links))
    }
}

impl Run {
    fn is_new(&self, symbol: &Symbol) -> bool {
        Symbol::sources([symbol.clone()]).iter().any(|source| self.indices.contains(source))
    }

    /// The values of the old indices for which the piece runs; `None` if no formula gives exactly those.
    fn old_instances(&self) -> Option<Condition> {
        if self.indices.is_empty() {
            return Some(self.domain.clone());
        }
        let domain = defined(self.domain.clone(), []);
        let is_exact = domain.symbols().iter().all(|symbol| !self.is_new(symbol) || symbol.is_exact(0));
        let (inner, outer): (Vec<&Condition>, Vec<&Condition>) =
            domain.conjuncts().iter().partition(|part| part.symbols().iter().any(|symbol| self.is_new(symbol)));
        let outer = outer.into_iter().filter(|part| self.domain.conjuncts().contains(part));
        is_exact.then(|| Condition::all(inner).hiding(|symbol| self.is_new(symbol)) & Condition::all(outer))
    }

    /// Two iterations of the new loops have the same old indices.
    fn repeats(&self) -> Condition {
        let other =
            |symbol: &Symbol| Affine::symbol(if self.is_new(symbol) { symbol.in_second(0) } else { symbol.clone() });
        let differ = Condition::any(self.indices.iter().map(|index| other(index).above(Affine::symbol(index.clone()))));
        let domain = if self.indices.is_empty() { Condition::TRUE } else { defined(self.domain.clone(), []) };
        domain.map(&other) & domain & differ
    }
}

/// The ways in which the first time can be less than the second.
fn precedes(first: &[Affine], second: &[Affine]) -> Vec<Condition> {
    let (mut cases, mut is_level) = (vec![], Condition::TRUE);
    for (first, second) in first.iter().zip(second) {
        cases.push(first.below(second) & &is_level);
        is_level = is_level & first.equals(second);
    }
    cases.retain(|case| *case != Condition::FALSE);
    cases
}

/// No access shows what a jump skips, or where a type is visible. A `continue` of an old loop stays within its piece.
fn require_no_jump_passed(edit: &Edit, region: &Region, earlier: &Part, later: &Part) -> Result<()> {
    let [first, second] = [earlier, later].map(|part| Vec::from_iter(part.statements.iter().copied().cloned()));
    let mut all = first.iter().chain(&second);
    if earlier.loops.is_empty() || later.loops.is_empty() {
        if let Some(local) = all.find(|term| is_local_type(term)) {
            return Err(Diagnostic::refused("the step would change what a local type or constant is visible to")
                .at(local, "declared here"));
        }
    } else if all.flat_map(|term| region.exits_of(term)).all(|exit| matches!(exit.term.kind(), Kind::Continue)) {
        return Ok(());
    }
    for moved in second.iter().filter(|statement| !is_harmless(edit, statement)) {
        refuse_skippable(region, &first, moved)?;
    }
    let can_be_skipped = |statement: &Term| {
        matches!(statement.kind(), Kind::Let(..)) && Effects::of(edit, region.variables(), statement).is_pure()
    };
    match first.iter().all(can_be_skipped) {
        true => Ok(()),
        false => second.iter().try_for_each(|statement| refuse_exits(region, statement)),
    }
}
