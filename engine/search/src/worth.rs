//! `when worthwhile`: a test on the sizes that leaves a call to the original code, unless the new code is sure to pay.

use crate::{
    Cpu, Settings, Sizes,
    cost::{Estimate, Part, Size, Unit, Workload},
    model::unaligned,
    pipeline::inline_calls,
    plan::Plan,
    prepare::Prepared,
    realise::Layout,
};
use optitrust_analysis::{Assumption, Base, Meaning, Symbol, row_and_column};
use optitrust_ast::{BinOp, FloatType, Kind, NodeId, Storage, Term, Type, Var};
use optitrust_kernel::site::is_unchanged;
use optitrust_steps::{Call, Session, combined::loop_normalize::count_loops};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The guard's other tests, a larger frame, and the edges of tiles, which the model sees little of.
const GUARD_CYCLES: f64 = 2000.0;
/// What the guard spends on one row of a table, each time that it walks it.
const ROW_CYCLES: f64 = 20.0;
/// For each byte that goes into a plane or out of it. The system may have to clear and map its pages anew in each call.
const PLANE_CYCLES: f64 = 1.5;
/// The new code must be estimated to take at most these shares of the time, on all cores and on one.
const SHARES: [f64; 2] = [0.9, 1.05];
/// Where it does not at the sizes that it is made for, it may be this much worse than there.
const SLACK: f64 = 1.05;
/// The further a share is from that at those sizes, the more it rests on overheads that are hard to estimate.
const MOST_DECLINE: f64 = 0.4;
/// Each size takes so many values, where they vary together, as keep the number of estimates within this.
const MOST_POINTS: f64 = 300.0;
const MOST_SIZES: usize = 8;
/// A call that does not pay at this many times the work of an even one is too thin, and not too small.
const LOPSIDED: f64 = 4.0;

/// Some of the nests of a function.
pub struct Code {
    prepared: Arc<Prepared>,
    statements: Vec<usize>,
}

impl Code {
    /// The function's statements that `other` does not have; without it, all.
    pub fn of(session: &Session, function: &str, other: Option<&Session>) -> Option<Self> {
        let [own, other] = [Some(session), other].map(|session| session?.program().function_named(function));
        let (prepared, kept) =
            (Prepared::of_loops(session, own?.id()).ok()?, other.map_or(&[][..], |it| it.child(0).statements()));
        let model = &prepared.model;
        let is_changed = |&statement: &usize| {
            let own = &model.statements[statement];
            let outermost = own.loops.first().map_or(&own.term, |&source| &model.loops[source]);
            !kept.iter().any(|old| is_unchanged(old, outermost))
        };
        let statements = Vec::from_iter(model.with_branches_opened().into_iter().filter(is_changed));
        (!statements.is_empty()).then_some(Self { prepared, statements })
    }

    /// What a guard would spend on tables of rows. It tests one that is written against every array, and itself.
    fn cycles_for_rows(&self, sizes: &Sizes) -> f64 {
        let (model, profile) = (&*self.prepared.model, self.prepared.profile_at(sizes));
        let mut arrays = BTreeMap::<_, (f64, bool)>::new();
        for &statement in &self.statements {
            for own in profile.references[statement].iter().filter(|own| own.own_loops == 0) {
                let Base::Pointer { value, .. } = &own.location.base else { continue };
                // Between sweeps that exchange their tables, each row looks like an array of its own.
                let row = match own.location.offset().filter(|_| own.location.base.table().is_some()) {
                    Some(offset) => row_and_column(offset)[0].symbols(),
                    None => matches!(value.meaning(), Meaning::Load(_)).then(|| value.clone()).into_iter().collect(),
                };
                let depths =
                    BTreeSet::from_iter(Symbol::sources(row).iter().filter_map(|it| it.depth().checked_sub(1)));
                let loops = depths.iter().filter_map(|&depth| model.statements[statement].loops.get(depth));
                let rows = loops.map(|&source| profile.trips[source].count).reduce(|a, b| a * b).unwrap_or(0.0);
                let known = arrays.entry(own.vars.first()).or_default();
                *known = (known.0.max(rows), known.1 || own.mode.writes());
            }
        }
        let written = arrays.values().filter(|own| own.1).count();
        let walks = |is_written: bool| if is_written { arrays.len() } else { written } as f64;
        arrays.values().map(|&(rows, is_written)| ROW_CYCLES * rows * walks(is_written)).sum()
    }

    /// What the memory of the planes costs, which the loops that copy fields do not show.
    fn cycles_for_planes(&self, sizes: &Sizes) -> f64 {
        let model = &*self.prepared.model;
        let copies_a_field = |own: &&usize| {
            let term = &model.statements[**own].term;
            let is_plane = |var: &Var| var.storage() == Storage::Scratch && var.ty().cell().is_arithmetic();
            let is_field = |part: &Term| matches!(part.kind(), Kind::Field(record, _) if matches!(record.kind(), Kind::Index(..) | Kind::Field(..)) && !part.ty().is_pointer());
            term.span().is_none() && term.free_vars().iter().any(is_plane) && term.descendants().any(is_field)
        };
        let copies = Vec::from_iter(self.statements.iter().filter(copies_a_field));
        let Some(profile) = (!copies.is_empty()).then(|| self.prepared.profile_at(sizes)) else { return 0.0 };
        let bytes =
            |&&own: &&usize| profile.instances(model, own) * model.statements[own].term.ty().size().unwrap_or(0) as f64;
        PLANE_CYCLES * copies.iter().map(bytes).sum::<f64>()
    }

    /// On each of some processors.
    pub fn estimates<const N: usize>(&self, sizes: &Sizes, cpus: [Cpu; N]) -> [Estimate; N] {
        let (model, profile) = (&*self.prepared.model, self.prepared.profile_at(sizes));
        let space = unaligned(model);
        let mut workload = Workload::new(&profile, &space, cpus[0]);
        let layout = Layout { model, space: &space, items: &[], plans: &[Plan::Open(space.whole(&self.statements))] };
        let parts: Vec<Part> = workload.parts(layout, &self.prepared.dependences);
        let operations =
            self.statements.iter().map(|&own| profile.instances(model, own) * profile.work[own].operations).sum();
        cpus.map(|cpu| {
            workload.cpu = cpu;
            Estimate { operations, ..workload.estimate(&parts) }
        })
    }
}

/// Of the whole function on one core, as the steps have left it.
pub fn estimate(session: &Session, function: NodeId, settings: &Settings) -> Option<Estimate> {
    let name = session.program().term(function).ok()?.as_function()?.var.to_string();
    let code = Code::of(session, &name, None)?;
    let [estimate] = code.estimates(&settings.sizes, [Cpu { cores: 1, ..settings.cpu }]);
    Some(Estimate { cycles: estimate.cycles + code.cycles_for_planes(&settings.sizes), ..estimate })
}

/// Adds the test, if the function has changed since `start` and has sizes that could be too small.
pub fn spare_small_calls(session: &mut Session, start: &Session, function: &str, settings: &Settings) {
    let Some(term) = session.program().function_named(function).cloned() else { return };
    let mut start = start.clone();
    _ = inline_calls(&mut start, term.child(0).id(), false);
    // The model sees the strides of subscripts, and not those of walking pointers.
    let nests = start.program().term(term.id()).map(|old| old.child(0).statements().to_vec()).unwrap_or_default();
    let is_changed = |old: &&Term| !term.child(0).statements().iter().any(|new| is_unchanged(old, new));
    nests.iter().filter(is_changed).for_each(|nest| _ = count_loops(&mut start, nest.id()));
    if let Some(test) = test_for(session, &start, function, settings) {
        // Without it the code is still right.
        _ = session.attempt(|session| session.call(Call::new("Flow.only_when").arg(test.as_str()).arg(term.id())));
    }
}

fn test_for(session: &Session, start: &Session, function: &str, settings: &Settings) -> Option<String> {
    let (old, new) =
        rayon::join(|| Code::of(start, function, Some(session)), || Code::of(session, function, Some(start)));
    let (old, new) = (old?, new?);
    let (all, usual) = (old.prepared.sizes(), old.prepared.plausible_sizes(&settings.sizes));
    let cpus = [settings.cpu, Cpu { cores: 1, ..settings.cpu }];
    let walks_rows = session.program().assumptions().iter().any(|own| match &*own.assumption {
        Assumption::Disjoint(a, b) => a.base.table().or(b.base.table()).is_some(),
        other => matches!(other, Assumption::DistinctRows(_)),
    });
    let shares = |sizes: &Sizes| {
        let guard =
            GUARD_CYCLES + new.cycles_for_planes(sizes) + if walks_rows { old.cycles_for_rows(sizes) } else { 0.0 };
        let (old, new) = (old.estimates(sizes, cpus), new.estimates(sizes, cpus));
        // Both do the same arithmetic, but a typical iteration of a slanted tile can make it look like more.
        let scale = Some(old[0].operations / new[0].operations).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        let fixed = |cpu: usize| new[cpu].counts.cycles_in(Unit::Exposed);
        [0, 1].map(|cpu| ((new[cpu].cycles - fixed(cpu)) * scale + fixed(cpu) + guard) / old[cpu].cycles.max(1.0))
    };
    let at_usual = shares(&usual);
    let pays = |changes: &[(&String, f64)]| {
        let changed = changes.iter().map(|(name, value)| ((*name).clone(), *value));
        let shares = shares(&usual.clone().into_iter().chain(changed).collect());
        (0..2).all(|cpu| shares[cpu] <= SHARES[cpu].min(at_usual[cpu] + MOST_DECLINE).max(SLACK * at_usual[cpu]))
    };
    let mut bounds = vec![];
    for (name, size) in all.iter().filter(|(_, size)| size.lengthens && !size.shortens && size.term.is_some()) {
        let lower = ladder(usual[name]).rev().take_while(|&value| pays(&[(name, value)]));
        let least = lower.last().unwrap_or(usual[name]);
        bounds.push(Bound { name, extent: extent(size, &all)?, least, usual: usual[name], power: 1 });
    }

    let operations = |sizes: &Sizes| old.estimates(sizes, [settings.cpu])[0].operations.max(1.0);
    for own in &mut bounds {
        let doubled = usual.clone().into_iter().chain([(own.name.clone(), 2.0 * own.usual)]).collect();
        own.power = (operations(&doubled) / operations(&usual)).log2().round().clamp(1.0, 3.0) as i32;
    }
    let least_work = (2..=MOST_SIZES).contains(&bounds.len()).then(|| raise_together(&mut bounds, pays)).flatten();

    // A product of floats could raise a flag that the program reads.
    let may_multiply = session.program().unit().float_control().is_none();
    let degree: i32 = bounds.iter().map(|own| own.power).sum();
    let side = least_work.filter(|_| !may_multiply).map_or(1.0, |work| work.powf(1.0 / f64::from(degree)).ceil());
    let at_least = |value: Term, least: f64| Term::binary(BinOp::Ge, value, Term::int(least as i128));
    let each = bounds.iter().map(|own| (&own.extent, own.least.max(side.min(own.usual))));
    let mut tests =
        Vec::from_iter(each.filter(|own| own.1 > 1.0).map(|(extent, least)| at_least(extent.clone(), least)));
    if let Some(least) = least_work.filter(|_| may_multiply) {
        let mut factors = bounds.iter().flat_map(|own| (0..own.power).map(|_| own.extent.duplicate()));
        let first = factors.next()?.cast(&FloatType::Double.into());
        tests.push(at_least(factors.fold(first, |all, factor| Term::binary(BinOp::Mul, all, factor)), least));
    }
    Term::fold(BinOp::And, tests).map(|test| optitrust_c::show(&test))
}

/// What the test asks of one size.
struct Bound<'a> {
    name: &'a String,
    extent: Term,
    least: f64,
    usual: f64,
    /// The work grows with this power of it.
    power: i32,
}

/// Sizes that each suffice may be too small together. Returns the least work that pays when all shrink alike, and
/// raises a bound for each lopsided call that has more work and still does not.
fn raise_together(bounds: &mut [Bound], pays: impl Fn(&[(&String, f64)]) -> bool) -> Option<f64> {
    let count = MOST_POINTS.powf(1.0 / bounds.len() as f64).max(2.0) as usize;
    let (names, powers): (Vec<_>, Vec<_>) = bounds.iter().map(|own| (own.name, own.power)).unzip();
    let pays = |point: &[f64]| pays(&Vec::from_iter(names.iter().copied().zip(point.iter().copied())));
    let work = |point: &[f64]| point.iter().zip(&powers).map(|(value, &power)| value.powi(power)).product::<f64>();
    let largest = Vec::from_iter(bounds.iter().map(|own| own.usual));
    let even = |side: f64| Vec::from_iter(bounds.iter().map(|own| side.clamp(own.least, own.usual)));
    let too_small = ladder(largest.iter().copied().fold(1.0, f64::max)).rev().map(even).find(|point| !pays(point));
    let mut least_work = too_small.map(|point| 2.0 * work(&point));
    let most_work = LOPSIDED * least_work.unwrap_or_else(|| work(&even(1.0)));

    let mut points = vec![vec![]];
    for own in bounds.iter() {
        let ratio = (own.usual / own.least).powf(1.0 / (count - 1) as f64);
        let mut values = Vec::from_iter((0..count).map(|power| (own.least * ratio.powi(power as i32)).round()));
        values.dedup();
        points =
            points.iter().flat_map(|point| values.iter().map(move |&value| [&point[..], &[value]].concat())).collect();
    }
    points.sort_by(|a, b| work(b).total_cmp(&work(a)));
    for point in points {
        let is_let_in =
            bounds.iter().zip(&point).all(|(own, value)| *value >= own.least) && Some(work(&point)) >= least_work;
        if !is_let_in || pays(&point) {
            continue;
        }
        // The size to blame is the furthest from usual, of those that would make it pay if they were so.
        let is_cure = |at: usize| pays(&[&point[..at], &[largest[at]], &point[at + 1..]].concat());
        let can_grow = (0..point.len()).filter(|&at| point[at] < largest[at] && work(&point) > most_work);
        match can_grow.min_by_key(|&at| (!is_cure(at), (1e6 * point[at] / largest[at]) as u64)) {
            Some(at) => {
                bounds[at].least = ladder(largest[at]).find(|next| *next > 1.3 * point[at]).unwrap_or(largest[at])
            }
            None => least_work = Some(1.3 * work(&point)),
        }
    }
    least_work.map(|least| least.log2().ceil().exp2().min(work(&largest)))
}

/// Round values from 1 to just below `most`.
fn ladder(most: f64) -> impl DoubleEndedIterator<Item = f64> {
    let steps = (0..40).flat_map(|power| [2.0, 3.0].map(|factor| factor * f64::from(power).exp2()));
    [1.0].into_iter().chain(steps).filter(move |value| *value < most)
}

/// C for the size, less the starts of its loop.
fn extent(size: &Size, all: &BTreeMap<String, Size>) -> Option<Term> {
    let starts = size.starts.iter().filter(|name| !all[*name].lengthens).filter_map(|name| all[name].term.clone());
    let less = |value: Term, start: Term| Term::binary(BinOp::Sub, value.converted(&Type::long()), start);
    Some(starts.fold(size.term.clone()?, less))
}
