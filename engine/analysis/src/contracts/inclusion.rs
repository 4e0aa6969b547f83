//! Whether some cells lie within others, or apart from them.

use super::{
    Cells,
    products::{lemmas, polynomial, row_lengths, subscripts},
};
use crate::{Affine, Condition, Meaning, Poly, Symbol, defined};
use std::collections::{BTreeMap, BTreeSet};

/// The lengths of rows at which a fault must show to count as certain.
const SAMPLE_LENGTHS: [i128; 3] = [1, 4, 64];

/// Cells of another instance, which is in the same iteration of the first `shared` loops and satisfies `order`.
#[derive(Clone, Debug)]
pub(super) struct Other {
    pub cells: Cells,
    pub shared: usize,
    pub order: Condition,
    /// Instances in one loop have the same number. The branches of a test on data cover cells only together.
    pub group: usize,
}

impl Other {
    pub fn new(cells: Cells, shared: usize) -> Self {
        Self { cells, shared, order: Condition::TRUE, group: 0 }
    }

    fn renamed(&self, condition: &Condition) -> Condition {
        condition.map(&|symbol| Affine::symbol(symbol.in_second(self.shared)))
    }

    /// What its own symbols mean, and when it exists and is at the subject's `target`.
    fn at(&self, subject: &Cells, target: &[Affine], own: &[Affine]) -> (Condition, Condition) {
        let symbols = own.iter().flat_map(Affine::symbols).chain(self.cells.context.symbols());
        let is_own = |part: &&Condition| part.symbols().iter().any(Symbol::is_second);
        let definitions =
            Condition::all(self.renamed(&defined(Condition::TRUE, symbols)).conjuncts().iter().filter(is_own));
        let context = self.renamed(&self.cells.context);
        let context = context.conjuncts().iter().filter(|part| !subject.context.conjuncts().contains(part));
        let equal = own
            .iter()
            .zip(target)
            .map(|(own, target)| own.map(&|symbol| Affine::symbol(symbol.in_second(self.shared))).equals(target));
        (definitions, Condition::all(context) & Condition::all(equal) & &self.order)
    }
}

/// A way to write the offset at `position` as subscripts. With no lengths, all offsets are taken as they are.
#[derive(Clone, Default, PartialEq)]
struct View {
    position: usize,
    lengths: Vec<Poly>,
}

impl View {
    /// The views that the strides of these cells suggest, and last the flat one.
    fn all<'a>(sets: impl IntoIterator<Item = &'a Cells>) -> Vec<Self> {
        let mut views = vec![];
        for (position, offset) in sets.into_iter().flat_map(|cells| cells.offsets.iter().enumerate()) {
            for view in [false, true].map(|finest| Self { position, lengths: row_lengths(offset, finest) }) {
                if !view.lengths.is_empty() && !views.contains(&view) {
                    views.push(view);
                }
            }
        }
        let position = views.first().map_or(0, |view| view.position);
        views.truncate(4);
        views.push(Self { position, lengths: vec![] });
        views
    }

    /// The subscripts, and whether different ones are proved to give different cells.
    fn coordinates(&self, cells: &Cells, proves: bool) -> (Vec<Affine>, bool) {
        let (mut all, mut are_unique) = (vec![], true);
        for (position, offset) in cells.offsets.iter().enumerate() {
            let lengths = if position == self.position { &self.lengths[..] } else { &[] };
            let (found, is_in_rows) = subscripts(offset, lengths, proves.then_some(&cells.context));
            all.extend(found);
            are_unique &= is_in_rows;
        }
        (all, are_unique)
    }
}

/// For each alternative, when the subject's cell is surely one of the others', whatever data those depend on.
fn surely_among(subject: &Cells, target: &[Affine], others: &[(Other, Vec<Affine>)]) -> Vec<Condition> {
    let mut cases = vec![];
    let mut by_data = BTreeMap::<_, (Condition, Condition)>::new();
    let is_data = |symbol: &Symbol, shared| symbol.is_second() && !symbol.is_exact(shared);
    for (other, own) in others {
        let (definitions, is_there) = other.at(subject, target, own);
        if is_there.symbols().iter().any(|symbol| is_data(symbol, other.shared)) {
            let (all, any) = by_data.entry((other.group, other.shared)).or_insert((Condition::TRUE, Condition::FALSE));
            (*all, *any) = (definitions & &*all, is_there | &*any);
        } else {
            cases.push((definitions & is_there).hiding(Symbol::is_second));
        }
    }
    cases.extend(by_data.into_iter().map(|((_, shared), (definitions, is_there))| {
        let (of_data, exact): (Vec<_>, Vec<_>) = definitions
            .conjuncts()
            .iter()
            .partition(|part| part.symbols().iter().any(|symbol| is_data(symbol, shared)));
        let may_miss = (Condition::all(of_data) & !is_there).hiding(|symbol| is_data(symbol, shared));
        (Condition::all(exact) & !may_miss).hiding(Symbol::is_second)
    }));
    cases
}

/// The negation of an alternative as a difference of sets, which isl does without multiplying cases.
fn outside(case: Condition) -> Condition {
    match case {
        Condition::Exists(..) => !case,
        _ => Condition::Never(vec![], Box::new(case)),
    }
}

fn is_refuted(problem: &Condition, context: &Condition, uses_lemmas: bool) -> bool {
    let products = Vec::from_iter(problem.symbols().into_iter().filter(|symbol| !symbol.is_second()));
    let known = if uses_lemmas { lemmas(context, products) & context } else { context.clone() };
    defined(known & problem, []).is_impossible()
}

fn has_products(condition: &Condition) -> bool {
    Symbol::sources(condition.symbols()).iter().any(|symbol| matches!(symbol.meaning(), Meaning::Product(_)))
}

/// Whether it is proved that `goal` holds wherever `context` does.
pub(super) fn holds(context: &Condition, goal: &Condition) -> bool {
    let problem = !goal.clone();
    is_refuted(&problem, context, false)
        || has_products(&(problem.clone() & context)) && is_refuted(&problem, context, true)
}

/// Whether it is proved that each cell of `subject` is one of the others'.
pub(super) fn is_within(subject: &Cells, others: &[Other]) -> bool {
    let others = Vec::from_iter(others.iter().filter(|other| other.cells.may_hold(subject)));
    let views = View::all(others.iter().map(|other| &other.cells).chain([subject]));
    let is_linear = views.len() == 1
        && subject.offsets.iter().all(|offset| offset.degree() <= 1)
        && !others.iter().any(|other| has_products(&other.cells.context));
    let efforts = if is_linear && !has_products(&subject.context) { &[false][..] } else { &[false, true] };
    efforts.iter().any(|&tries_hard| {
        views.iter().any(|view| {
            let target = view.coordinates(subject, tries_hard).0;
            let place = |other: &&Other| {
                let is_free = |symbol: &Symbol| {
                    symbol.depth() > other.shared && !other.order.symbols().contains(&symbol.in_second(other.shared))
                };
                let cells = if view.lengths.is_empty() {
                    other.cells.joined(view.position, &is_free)
                } else {
                    other.cells.clone()
                };
                let own = view.coordinates(&cells, tries_hard).0;
                let is_product =
                    |symbol: &Symbol| symbol.depth() > other.shared && matches!(symbol.meaning(), Meaning::Product(_));
                (!own.iter().flat_map(Affine::symbols).any(|symbol| is_product(&symbol)))
                    .then(|| (Other { cells, ..Other::clone(other) }, own))
            };
            let mut cases = surely_among(subject, &target, &Vec::from_iter(others.iter().filter_map(place)));
            // An intersection costs far less than a difference.
            if cases.len() > 1 {
                cases.retain(|case| !is_refuted(case, &subject.context, false));
            }
            let refutes = |cases: &[Condition]| {
                is_refuted(&Condition::all(cases.iter().cloned().map(outside)), &subject.context, tries_hard)
            };
            // One of many is often enough, and their difference may be past isl's budget.
            cases.len() > 2 && cases.chunks(1).any(refutes) || refutes(&cases)
        })
    })
}

/// [`is_within`] for cells of the same iteration of `shared` loops.
pub(crate) fn is_among(subject: &Cells, others: &[&Cells], shared: usize) -> bool {
    is_within(subject, &Vec::from_iter(others.iter().map(|&cells| Other::new(cells.clone(), shared))))
}

/// Whether it is proved that no cell of `subject` is one of the other's.
pub(super) fn is_apart(subject: &Cells, other: &Other) -> bool {
    !subject.may_meet(&other.cells)
        || View::all([subject, &other.cells]).iter().any(|view| {
            let ((target, is_unique), (own, is_own_unique)) =
                (view.coordinates(subject, true), view.coordinates(&other.cells, true));
            let (definitions, is_there) = other.at(subject, &target, &own);
            let problem = definitions & is_there;
            let own_lemmas = || other.renamed(&lemmas(&other.cells.context, own.iter().flat_map(Affine::symbols)));
            is_unique
                && is_own_unique
                && (is_refuted(&problem, &subject.context, false)
                    || has_products(&problem) && is_refuted(&(own_lemmas() & &problem), &subject.context, true))
        })
}

/// Whether `context` can hold, and each call in which it can has an iteration with the fault.
pub(super) fn always_fails(context: &Condition, fault: &Condition) -> bool {
    let symbols = &context.symbols() | &fault.symbols();
    if !symbols.iter().all(|symbol| symbol.is_exact(0)) {
        return false;
    }
    let runs = defined(context.clone(), symbols);
    let varies = |symbol: &Symbol| symbol.depth() > 0;
    let fails = (runs.clone() & fault).hiding(varies);
    (runs.clone() & fault).is_possible() && (outside(fails) & runs).is_impossible()
}

/// Whether each call that touches `subject` touches a cell that is none of the others'.
pub(super) fn surely_leaves(subject: &Cells, others: &[Other]) -> bool {
    always_fails_in_samples(subject, others, &|subject, target, others| {
        Condition::all(others.iter().map(|(other, own)| {
            let (definitions, is_there) = other.at(subject, target, own);
            outside((definitions & is_there).hiding(Symbol::is_second))
        }))
    })
}

/// Whether each call that touches `subject` touches a cell of the others'.
pub(super) fn surely_meets(subject: &Cells, others: &[Other]) -> bool {
    always_fails_in_samples(subject, others, &|subject, target, others| {
        Condition::any(surely_among(subject, target, others))
    })
}

type Fault<'a> = &'a dyn Fn(&Cells, &[Affine], &[(Other, Vec<Affine>)]) -> Condition;

/// With numbers for the lengths of rows all offsets are affine, so that isl can show a fault and not only miss a proof.
fn always_fails_in_samples(subject: &Cells, others: &[Other], fault: Fault) -> bool {
    let others = Vec::from_iter(others.iter().filter(|other| other.cells.may_meet(subject)));
    let offsets = others.iter().flat_map(|other| &other.cells.offsets).chain(&subject.offsets);
    let products = offsets.flat_map(Poly::terms).map(|(factors, _)| factors);
    let varying = products.filter(|factors| factors.iter().any(|factor| factor.depth() > 0));
    let lengths: BTreeSet<&Symbol> = varying.flatten().filter(|factor| factor.depth() == 0).collect();
    let samples = if lengths.is_empty() { &SAMPLE_LENGTHS[..1] } else { &SAMPLE_LENGTHS };
    let mut verdicts = samples.iter().filter_map(|&length| {
        let fix = |value: &Poly| {
            value.map(&mut |symbol| if lengths.contains(symbol) { length.into() } else { symbol.clone().into() })
        };
        let sample = |cells: &Cells| {
            let context = cells.context.map(&|symbol| fix(&polynomial(symbol)).affine());
            (
                Cells { context, ..cells.clone() },
                Vec::from_iter(cells.offsets.iter().map(|offset| fix(offset).affine())),
            )
        };
        let (subject, target) = sample(subject);
        let context = Condition::all(lengths.iter().map(|&symbol| Affine::symbol(symbol.clone()).equals(length)))
            & &subject.context;
        let others = others
            .iter()
            .map(|&other| (other, sample(&other.cells)))
            .map(|(other, (cells, own))| (Other { cells, ..other.clone() }, own));
        let runs = lengths.is_empty() || defined(context.clone(), []).is_possible();
        runs.then(|| always_fails(&context, &fault(&subject, &target, &Vec::from_iter(others))))
    });
    verdicts.next() == Some(true) && verdicts.all(|fails| fails)
}
