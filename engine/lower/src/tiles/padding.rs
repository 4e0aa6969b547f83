//! Runs partial tiles to their full length, where they work only on buffers that have the room.
//!
//! The extra iterations write only cells that no real iteration uses, and compute only with numbers that cannot trap
//! or overflow. The loops that fill those buffers are padded too, with zeros, so that no extra iteration meets garbage.

use super::{index, is_flagged, versions::when_full};
use optitrust_analysis::{
    Access, Affine, Base, Condition, Known, Mode, Poly, Range, Region, Selector, Symbol, defined, hazard,
};
use optitrust_ast::{BinOp, Kind, NodeId, Storage, Term, Type, Var};
use optitrust_legality::bounds;
use std::collections::{BTreeMap, BTreeSet};

/// Padding a longer tile would waste more than it gains.
const LONGEST_TILE: i128 = 128;

/// The tests in padded loops that read outside the buffers, which a full tile does not need.
#[derive(Default)]
pub struct Masks {
    /// For each such loop, when its tile is full.
    pub loops: BTreeMap<NodeId, Condition>,
    tests: BTreeSet<NodeId>,
}

impl Masks {
    pub fn removed_from(&self, term: &Term) -> Term {
        term.rewrite(&mut |part| self.tests.contains(&part.id()).then(|| part.child(1).clone()))
    }
}

#[derive(Clone)]
struct Padded<'a> {
    range: &'a Range,
    count: i128,
    start: Term,
    /// The bounds that the extra iterations exceed.
    ends: Vec<Condition>,
    /// Whether its statements store zero in the extra iterations.
    is_masked: bool,
}

type Plan<'a> = BTreeMap<NodeId, Padded<'a>>;

pub fn pad(region: &Region, block: &Term, masks: &mut Masks) -> Term {
    let mut plan = Plan::new();
    for seed in block.descendants().filter(|term| is_flagged(term) && region.level(term).is_some()) {
        let mut larger = plan.clone();
        let is_unmasked = || !plan.contains_key(&seed.id()) && paddable(region, seed).is_some_and(|own| !own.is_masked);
        if is_unmasked() && extend(region, seed, &mut larger).is_some() && is_harmless(region, block, &larger) {
            plan = larger;
        }
    }
    apply(block, &plan, masks)
}

/// Adds the loop, and those that fill what its extra iterations read.
fn extend<'a>(region: &'a Region, term: &Term, plan: &mut Plan<'a>) -> Option<()> {
    if plan.contains_key(&term.id()) {
        return Some(());
    }
    let padded = paddable(region, term)?;
    plan.insert(term.id(), padded.clone());
    for read in region.accesses_in(term).iter().filter(|access| access.mode.reads() && !padded.is_masked) {
        let Some(subscripts) = buffer_subscripts(read) else { continue };
        for dimension in (0..subscripts.len()).filter(|at| subscripts[*at].symbols().contains(&padded.range.index)) {
            let fills = |access: &&Access| access.mode == Mode::Write && access.location.base == read.location.base;
            for write in region.accesses().iter().filter(fills) {
                let symbols = buffer_subscripts(write)?[dimension].symbols();
                let level = write.loops.iter().rfind(|level| symbols.contains(&level.index))?;
                extend(region, &level.term, plan)?;
                (plan[&level.term.id()].count == padded.count).then_some(())?;
            }
        }
    }
    Some(())
}

fn buffer_subscripts(access: &Access) -> Option<&[Poly]> {
    match (&access.location.base, &access.location.path[..]) {
        (Base::Object { var, .. }, [Selector::Cell { subscripts: Some(subscripts), .. }])
            if var.storage() == Storage::Scratch && subscripts.len() == var.ty().dimensions().len() =>
        {
            Some(subscripts)
        }
        _ => None,
    }
}

/// The cells of a buffer that the access reaches within `domain`, in one iteration of the `depth` outermost loops.
pub fn buffer_cells(access: &Access, domain: Condition, depth: usize) -> Option<Condition> {
    let cell = |dimension| Affine::symbol(Symbol::named("subscript", dimension));
    let subscripts = buffer_subscripts(access)?.iter().enumerate();
    let is_at = Condition::all(subscripts.map(|(dimension, subscript)| cell(dimension).equals(subscript.affine())));
    Some((is_at & domain).hiding(|symbol| symbol.depth() > depth))
}

fn paddable<'a>(region: &'a Region, term: &Term) -> Option<Padded<'a>> {
    let (header, range) = (term.as_loop()?, region.known_range(term)?);
    let is_plain = header.mode.parallel.is_none() && header.mode.reductions.is_empty() && index::is_replaceable(header);
    let start = index::repeatable_start(header).filter(|_| is_plain && range.step == 1)?;
    let mut is_masked = false;
    check_body(&header.body, &mut vec![header.index.clone()], &mut is_masked)?;
    let count = range.most_iterations().filter(|count| (2..=LONGEST_TILE).contains(count))?;
    let (starts, ends): (Vec<&Affine>, Vec<&Affine>) =
        range.bounds.iter().partition(|bound| bound.coefficient(&range.index) == 1);
    let is_exceeded = |end: &&Affine| (starts[0].clone() + *end).as_constant().is_none();
    let ends: Vec<Condition> = ends.into_iter().filter(is_exceeded).map(|end| end.at_least(0)).collect();
    // What does not depend on the index is then evaluated by a real iteration too.
    let is_entered = defined(range.context.clone(), range.iterations().symbols()).implies(&range.is_entered());
    (starts.len() == 1 && is_entered && when_full(range, count) != Condition::TRUE).then_some(Padded {
        range,
        count,
        start,
        ends,
        is_masked,
    })
}

/// Accepts statements that write only buffers and locals. `varying` starts with the index.
fn check_body(body: &Term, varying: &mut Vec<Var>, is_masked: &mut bool) -> Option<()> {
    let (mut needs_mask, mut can_mask) = (false, true);
    for part in body.descendants() {
        let varies = |term: &Term| varying.iter().any(|var| term.mentions(var));
        match part.kind() {
            Kind::For(inner) if inner.declares && !part.children()[..3].iter().any(|bound| varies(bound)) => {}
            Kind::Let(var, Some(init)) if var.ty().as_float().is_some() && var.is_automatic() => {
                (needs_mask, can_mask) = (needs_mask || !is_safe(init, varying), false);
                varying.push(var.clone());
            }
            Kind::Set { place, op, value } => {
                let is_local = place.as_var().is_some_and(|var| varying[1..].contains(var));
                let is_cell = is_buffer_cell(place, varying) && place.mentions(&varying[0]);
                let combined = op.map_or(value.clone().converted(place.ty()), |op| {
                    Term::binary(op, place.clone().get(), value.clone()).converted(place.ty())
                });
                (is_local || is_cell).then_some(())?;
                (needs_mask, can_mask) =
                    (needs_mask || !is_safe(&combined, varying), can_mask && op.is_none() && is_cell);
            }
            Kind::For(_) | Kind::Let(..) | Kind::If(..) | Kind::Repeat(_) | Kind::Call(..) | Kind::Increment { .. } => {
                return None;
            }
            Kind::Break | Kind::Continue | Kind::Return(_) | Kind::Opaque(_) => return None,
            _ if part.ty().is_watched() => return None,
            _ => {}
        }
    }
    let is_statement =
        |term: &Term| matches!(term.kind(), Kind::For(_) | Kind::Let(..) | Kind::Set { .. } | Kind::Seq(_));
    let mut blocks = body.descendants().filter(|part| matches!(part.kind(), Kind::Seq(_)));
    *is_masked = needs_mask;
    ((!needs_mask || can_mask) && blocks.all(|block| block.statements().iter().all(is_statement))).then_some(())
}

/// A cell of a buffer, whose subscripts stay right when the index is a `long` past its bound.
fn is_buffer_cell(place: &Term, varying: &[Var]) -> bool {
    let is_sum = |part: &Term| match part.kind() {
        _ if !varying.iter().any(|var| part.mentions(var)) => true,
        Kind::Binary(BinOp::Add | BinOp::Sub, ..) => part.ty().as_int().is_some_and(|int| int.signed),
        Kind::Cast(operand) => part.ty().same_as(&Type::long()) && operand.as_read().is_some(),
        _ => part.as_read().or(part.as_var()) == Some(&varying[0]),
    };
    match place.kind() {
        Kind::Index(array, subscript) => {
            array.ty().is_array() && subscript.descendants().all(is_sum) && is_buffer_cell(array, varying)
        }
        _ => place.as_var().is_some_and(|var| var.storage() == Storage::Scratch),
    }
}

/// Whether an extra iteration may compute the value, whatever the buffers hold.
fn is_safe(value: &Term, varying: &[Var]) -> bool {
    let mut known = |part: &Term| match part.kind() {
        _ if !varying.iter().any(|var| part.mentions(var)) => Known::Whole,
        Kind::Get(place) if part.ty().is_arithmetic() && is_buffer_cell(place, varying) => Known::Whole,
        _ => Known::Nothing,
    };
    hazard(value, &mut known).is_none()
}

/// Proves that the extra iterations stay inside the buffers, and write no cell that a real iteration uses.
fn is_harmless(region: &Region, block: &Term, plan: &Plan) -> bool {
    let cells = |access: &Access, domain| buffer_cells(access, domain, access.location.base.depth());
    let is_apart = |access: &Access| {
        let around: Vec<&Padded> = access.loops.iter().filter_map(|level| plan.get(&level.term.id())).collect();
        let var = access.location.base.var().filter(|var| var.storage() == Storage::Scratch);
        let Some(var) = var
            .filter(|_| !around.is_empty() && (access.mode.writes() || around.iter().any(|padded| !padded.is_masked)))
        else {
            return Some(true);
        };
        let ends: Vec<&Condition> = around.iter().flat_map(|padded| &padded.ends).collect();
        let within = around.iter().map(|padded| padded.range.count().below(padded.count));
        let padded = Condition::all(access.domain.conjuncts().iter().filter(|part| !ends.contains(part)))
            & Condition::all(within);
        for (subscript, length) in buffer_subscripts(access)?.iter().zip(var.ty().dimensions()) {
            let symbols = Symbol::sources(subscript.symbols());
            if around.iter().any(|padded| symbols.contains(&padded.range.index)) {
                padded.implies(&subscript.affine().between(0, length?.constant_value()? - 1)).then_some(())?;
            }
        }
        let is_own =
            region.variables().is_private(var) && block.descendants().any(|term| term.declared().contains(var));
        let extra = cells(access, padded & !Condition::all(ends))?;
        let mut real = region
            .accesses()
            .iter()
            .filter(|other| access.mode.writes() && other.location.base == access.location.base);
        Some(
            is_own
                && real.all(|other| {
                    cells(other, other.domain.clone()).is_some_and(|used| (used & &extra).is_impossible())
                }),
        )
    };
    region.accesses().iter().all(|access| is_apart(access) == Some(true))
}

fn apply(term: &Term, plan: &Plan, masks: &mut Masks) -> Term {
    let term = term.map_children(|child| apply(child, plan, masks));
    let (Some(padded), Some(header)) = (plan.get(&term.id()), term.as_loop()) else { return term };
    let mut body = header.body.clone();
    if let Some(is_real) = super::test_term(&Condition::all(&padded.ends)).filter(|_| padded.is_masked) {
        masks.loops.insert(term.id(), when_full(padded.range, padded.count));
        body = body.rewrite(&mut |part| {
            let Kind::Set { place, op, value } = part.kind() else { return None };
            let (test, value) = match masks.tests.contains(&value.id()) {
                true => (Term::binary(BinOp::And, is_real.duplicate(), value.child(0).clone()), value.child(1)),
                false => (is_real.duplicate(), value),
            };
            let value = Term::conditional(test, value.clone(), Term::int(0));
            masks.tests.insert(value.id());
            Some(part.with_kind(Kind::Set { place: place.clone(), op: *op, value }))
        });
    }
    let is_long = header.index.ty().same_as(&Type::long());
    let wide = if is_long {
        header.index.clone()
    } else {
        header.index.derive(header.index.name(), Type::long(), Storage::Local)
    };
    if !is_long {
        // The test must see the index before it is narrowed.
        body = body.rewrite(&mut |part| {
            let Kind::Conditional(test, yes, no) = part.kind() else { return None };
            let test = test.substitute(&header.index, &Term::read(&wide));
            masks.tests.contains(&part.id()).then(|| part.with_kind(Kind::Conditional(test, yes.clone(), no.clone())))
        });
        body = index::with_index(&body, &header.index, &Term::read(&wide));
    }
    term.with_loop(|new| {
        (new.index, new.body, new.comparison) = (wide, body, BinOp::Lt);
        (new.start, new.stop) = (padded.start.clone(), bounds::plus(padded.start.duplicate(), padded.count));
    })
}
