//! The result of analysing some neighbouring statements.

use crate::{
    Access, Assumption, Base, Condition, Level, Limit, Meaning, Poly, Proof, Range, Selector, Symbol, Variables,
    Writes,
    alias::Aliases,
    contracts::{Checked, Contract, journal::Journal},
    provenance::Provenance,
    walk::{Doubts, Walker},
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Path, Result, Term, Var};
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

/// What the analysis needs to know beyond one function.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// The `Function` term of a function that has a body, or the `Let` of a global.
    pub definition: &'a dyn Fn(&Var) -> Option<Term>,
    /// Whether a function is the C library's.
    pub is_library: &'a dyn Fn(&Var) -> bool,
    /// The contract of a function. Steps are given only those that have been checked or admitted.
    pub contract: &'a dyn Fn(&Var) -> Option<Arc<Contract>>,
    /// Whether nothing that the analysed function runs can change this global.
    pub is_setting: &'a dyn Fn(&Var) -> bool,
    /// What each [`Assumption::Size`] in the guard of the analysed function says of this variable.
    pub limits: &'a dyn Fn(&Var) -> Condition,
    /// Present if the analysis is for the contract checker.
    pub checker: Option<Checked<'a>>,
    /// Floating-point reductions may be reordered.
    pub relaxed: bool,
    pub assume_no_alias: bool,
    /// A cell may be read and written as any type, as under `-fno-strict-aliasing`.
    pub puns_types: bool,
    /// The program may change the rounding mode, or flush small numbers to zero.
    pub has_float_modes: bool,
}

/// A `break`, `continue`, `return` or opaque term that may jump.
#[derive(Clone, Debug)]
pub struct Exit {
    pub term: Term,
    /// The loop that a `break` or `continue` belongs to, if that is in the region.
    pub of_loop: Option<NodeId>,
}

/// What is known where a term starts to run.
#[derive(Clone, Debug)]
pub struct Point {
    /// The ranges of the loops around, and the tests passed on the way. Pass it through [`crate::defined`].
    pub context: Arc<Condition>,
    /// The region's loops around the term, outermost first.
    pub loops: Arc<Vec<Arc<Level>>>,
    /// The term's value, if it is an integer. It may hold [`Meaning::Wrapped`] symbols.
    pub value: Option<Poly>,
    pub(crate) accesses: std::ops::Range<usize>,
    pub(crate) exits: std::ops::Range<usize>,
}

pub struct Region {
    pub(crate) accesses: Vec<Access>,
    pub(crate) exits: Vec<Exit>,
    pub(crate) points: HashMap<NodeId, Point>,
    pub(crate) levels: HashMap<NodeId, Arc<Level>>,
    /// What makes the subscripts and ranges right.
    pub(crate) premises: Vec<Assumption>,
    /// What keeps the cells in [`Meaning::Load`] symbols unchanged.
    pub(crate) load_premises: Vec<Assumption>,
    /// The symbols that subscripts, bounds and tests depend on.
    pub(crate) used: BTreeSet<Symbol>,
    pub(crate) aliases: Aliases,
    /// The integer parameters and globals that keep their values throughout the function.
    pub(crate) sizes: Vec<Var>,
    pub(crate) writes: Writes,
    pub(crate) journal: Option<Journal>,
    pub(crate) relaxed: bool,
    /// The real variables whose minima or maxima may be taken in any order.
    pub(crate) exact_extrema: BTreeSet<Var>,
    /// Present under `--assume-no-alias`.
    pub(crate) provenance: Option<Provenance>,
}

impl Region {
    /// Analyses `count` statements of a block, from the one at `first` in `function`.
    pub fn new(function: &Term, first: &Path, count: usize, environment: Environment) -> Result<Self> {
        let statements = match first.split_last() {
            Some((block, position)) if count != 1 => &function.at(&block).statements()[position..position + count],
            _ => std::slice::from_ref(function.at(first)),
        };
        if let Some(label) = statements.iter().find_map(Term::first_label) {
            return Err(Diagnostic::refused("code with a `goto` or a label is beyond the tool")
                .at(label, "control may enter or leave here")
                .help("write it with `if`, `break` or `continue`"));
        }
        // Each round trusts fewer cells to stay unchanged, until all that it trusts do.
        let mut doubts = Doubts::default();
        loop {
            let (mut region, loads) = Walker::run(function, first, statements, environment, &doubts)?;
            let changing = &mut doubts.changing_places;
            let before = changing.len();
            region.used = region.used_symbols();
            let used = &region.used;
            let is_checked = environment.checker.is_some();
            let matters = |symbol: &Symbol| used.contains(symbol) || is_checked && symbol.ty().as_float().is_none();
            for (symbol, access) in loads.iter().filter(|(symbol, _)| matters(symbol)) {
                let mut proof = Proof::detached();
                let may_assume = (symbol.is_parameter() || symbol.is_of_rows()) && !is_checked;
                if !region.is_unchanged(&region.accesses[*access], may_assume, &mut proof) {
                    changing.insert(region.accesses[*access].term.id());
                }
                region.load_premises.extend(proof.assumptions());
            }
            if changing.len() > before {
                continue;
            }
            match crate::rows::premises(&region.accesses) {
                Some(of_rows) => {
                    region.premises.extend(region.load_premises.iter().cloned().chain(of_rows));
                    return Ok(region);
                }
                None => doubts.has_tangled_rows = true,
            }
        }
    }

    /// Has the guard test that the symbol is small, if it is a 64-bit size. Returns what that establishes.
    pub fn assume_small(&self, symbol: &Symbol, proof: &mut Proof) -> Option<Condition> {
        let size = self.sizes.iter().find(|size| Symbol::size(size) == *symbol)?;
        size.ty().as_int().filter(|int| int.bits == 64)?;
        proof.assume([Assumption::Size(size.clone(), Limit::Small)]);
        Some(Limit::Small.of(size))
    }

    fn used_symbols(&self) -> BTreeSet<Symbol> {
        let in_accesses = self.accesses.iter().flat_map(|access| &access.domain.symbols() | &access.location.symbols());
        let ranges = self.levels.values().filter_map(|level| level.range.as_ref().ok());
        let in_contexts = self.points.values().map(|point| (Arc::as_ptr(&point.context), &point.context));
        let in_contexts = HashMap::<_, _>::from_iter(in_contexts).into_values().flat_map(|context| context.symbols());
        Symbol::sources(in_accesses.chain(ranges.flat_map(|range| range.iterations().symbols())).chain(in_contexts))
    }

    /// Whether the region leaves alone all the cells that `read` may read. If `may_assume`, a guard may see to it.
    pub fn is_unchanged(&self, read: &Access, may_assume: bool, proof: &mut Proof) -> bool {
        self.accesses.iter().filter(|access| access.mode.writes()).all(|write| {
            let (a, b) = (&read.location.base, &write.location.base);
            if a == b {
                let paths = read.location.path.iter().zip(&write.location.path);
                let shares = |(x, y): &(&Selector, &Selector)| matches!(x, Selector::Field { name, shares: true } if x != y || name.is_empty());
                return paths.take_while(|pair| !shares(pair)).any(|(x, y)| x.is_beside(y));
            }
            if self.aliases.are_apart(a, b) || self.aliases.differ_in_type(read, write) {
                return true;
            }
            if self.are_assumed_apart(a, b) {
                return true;
            }
            let footprints = may_assume.then(|| read.footprint().zip(write.footprint())).flatten();
            footprints.map(|(a, b)| proof.assume([Assumption::Disjoint(a, b)])).is_some()
        })
    }

    pub(crate) fn are_assumed_apart(&self, a: &Base, b: &Base) -> bool {
        self.provenance.as_ref().is_some_and(|provenance| provenance.are_distinct(a, b, self.variables()))
    }

    /// All the accesses, in the order of the code.
    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// The accesses that running `term` makes. The access to a place itself belongs to the term that reads or sets it.
    pub fn accesses_in(&self, term: &Term) -> &[Access] {
        &self.accesses[self.point(term).accesses.clone()]
    }

    /// What is known at a statement, value or place of the region.
    pub fn point(&self, term: &Term) -> &Point {
        self.points.get(&term.id()).expect("the term is a part of the region")
    }

    pub fn contains(&self, term: &Term) -> bool {
        self.points.contains_key(&term.id())
    }

    /// The value of an integer expression of the region, if it is made only of variables and indices.
    pub fn value(&self, term: &Term) -> Option<&Poly> {
        let is_load = |symbol: &Symbol| matches!(symbol.meaning(), Meaning::Load(_));
        // Only the loads in subscripts, bounds and tests have been checked to stay unchanged.
        let value = self.points.get(&term.id())?.value.as_ref()?;
        let loads: Vec<Symbol> = Symbol::sources(value.symbols()).into_iter().filter(is_load).collect();
        loads.iter().all(|load| self.used.contains(load)).then_some(value)
    }

    /// A loop of the region.
    pub fn level(&self, term: &Term) -> Option<&Arc<Level>> {
        self.levels.get(&term.id())
    }

    /// The loop's range, if [`Self::range`] would give one. Whoever relies on it must ask that too.
    pub fn known_range(&self, term: &Term) -> Option<&Range> {
        self.range(term, &mut Proof::detached()).ok()
    }

    /// The iterations of a loop of the region, or the refusal that says why it is no plain count.
    pub fn range(&self, term: &Term, proof: &mut Proof) -> Result<&Range> {
        let level =
            self.level(term).ok_or_else(|| Diagnostic::refused("this is not a loop").at(term, "expected a `for`"))?;
        let range = level.range.as_ref().map_err(Clone::clone)?;
        if let Some(exit) = self.exits_of(term).next().or_else(|| self.breaks_of(term).next()) {
            return Err(Diagnostic::refused(format!("the loop over `{}` may stop early", range.index))
                .at(
                    &exit.term,
                    match exit.term.kind() {
                        Kind::Break => "this `break` leaves it",
                        Kind::Return(_) => "this `return` leaves it",
                        _ => "this may leave it",
                    },
                )
                .help("the iterations of a loop can be rearranged only if all of them run"));
        }
        proof.assume(range.premises.iter().cloned());
        let is_load = |symbol: &Symbol| matches!(symbol.meaning(), Meaning::Load(_));
        if !self.load_premises.is_empty() && Symbol::sources(range.iterations().symbols()).iter().any(is_load) {
            proof.assume(self.premises.iter().cloned());
        }
        Ok(range)
    }

    /// The jumps by which control may leave `term` other than at its end.
    pub fn exits_of<'a>(&'a self, term: &'a Term) -> impl Iterator<Item = &'a Exit> {
        let is_inside = |id: NodeId| term.path_to(id).is_some();
        self.exits[self.point(term).exits.clone()].iter().filter(move |exit| !exit.of_loop.is_some_and(is_inside))
    }

    fn breaks_of<'a>(&'a self, term: &'a Term) -> impl Iterator<Item = &'a Exit> {
        self.exits.iter().filter(|exit| exit.of_loop == Some(term.id()) && matches!(exit.term.kind(), Kind::Break))
    }

    /// What must hold for the accesses to be as listed. [`Self::forbid`] assumes it; any other use of subscripts must.
    pub fn premises(&self) -> &[Assumption] {
        &self.premises
    }

    /// How the whole function uses its variables.
    pub fn variables(&self) -> &Variables {
        &self.aliases.variables
    }

    /// What the region assigns.
    pub fn writes(&self) -> &Writes {
        &self.writes
    }

    /// Whether C's rules, or the way the pointers were made, keep two different bases apart.
    pub fn are_apart(&self, a: &Base, b: &Base) -> bool {
        self.aliases.are_apart(a, b)
    }
}
