//! Ranks the guides for some code by the cost model, and has the steps carry out the best that they accept.

use super::growth::outgrows_a_tile;
use crate::{
    Cpu, Settings, explore,
    prepare::{Prepared, Scope},
    rank::estimate,
    sketch::{Guide, Item, Names, Sketch},
};
use optitrust_ast::{NodeId, SourceFile, Span};
use optitrust_lower::finish;
use optitrust_steps::{Call, Session, Target};
use rayon::prelude::*;

/// The estimates are rough, so a proposal must be this much cheaper than one before it to overtake it.
const PRECEDENCE: f64 = 1.25;
/// A smaller gain over the code as it is would be lost in the estimates' error, and may be a loss.
const LEAST_GAIN: f64 = 1.03;
/// The steps cost far more than an estimate. No more shapes than this go through them, for one place.
const MOST_ATTEMPTS: usize = 3;

/// What sets one of the tuner's candidates apart.
#[derive(Clone, Copy)]
pub struct Variation {
    /// Scales the tiles and the number of jammed iterations.
    pub halves: usize,
    /// How many of the cheapest shapes are tried last.
    passed: usize,
}

pub const VARIATIONS: [Variation; 7] = [
    Variation { halves: 2, passed: 0 },
    Variation { halves: 2, passed: 1 },
    Variation { halves: 1, passed: 0 },
    Variation { halves: 3, passed: 0 },
    Variation { halves: 4, passed: 0 },
    Variation { halves: 2, passed: 2 },
    Variation { halves: 4, passed: 1 },
];

/// One shape, as the text of a guide with a parallel loop and of one without.
pub struct Proposal {
    pub parallel: Option<String>,
    pub serial: Option<String>,
    /// The same shape in strips, for when it would expand a scalar along a whole loop. The serial guide is the last.
    pub in_strips: Vec<String>,
}

pub struct Improvement {
    pub session: Session,
    pub guide: Guide,
    /// The estimate for the place on one core, and how much lower it is than the rival's.
    pub cycles: f64,
    pub saved: f64,
}

pub struct Chooser<'a> {
    pub settings: &'a Settings<'a>,
    pub variation: Variation,
    /// Whether a guide must get through the last pass to count as accepted.
    pub finishes_each: bool,
}

impl Chooser<'_> {
    /// A serial shape must be cheaper than the guide `rival`. A shape that is only parallel comes last, at any cost.
    pub fn choose(&self, session: &Session, place: NodeId, rival: &str, proposals: &[Proposal]) -> Option<Improvement> {
        let texts = proposals.iter().flat_map(|proposal| proposal.parallel.iter().chain(&proposal.serial));
        let all: Vec<Item> = texts.filter_map(|text| items_of(text)).flatten().collect();
        if all.is_empty() {
            return None;
        }
        let scope = Scope::of(session.program(), place, &all).ok()?;
        let source = Prepared::new(session, scope, &all, &Names::default()).ok()?;
        // Every shape gains alike from threads, and a model that divides by the cores would hide the rest.
        let one_core = Settings { cpu: Cpu { cores: 1, ..self.settings.cpu }, ..self.settings.clone() };
        let cycles = |text: &str| estimate(&items_of(text)?, &source, &one_core);
        let before = cycles(rival)?;
        let rank = |(position, proposal): (usize, &Proposal)| {
            let Some(serial) = &proposal.serial else { return Some((f64::MAX, before, position)) };
            let own = cycles(serial).filter(|own| own * LEAST_GAIN < before)?;
            Some((own * PRECEDENCE.powi(position as i32), own, position))
        };
        let mut ranked: Vec<(f64, f64, usize)> = proposals.par_iter().enumerate().filter_map(rank).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let passed = self.variation.passed.min(ranked.len());
        ranked.rotate_left(passed);
        ranked.into_iter().take(MOST_ATTEMPTS).find_map(|(_, own, position)| {
            let (session, guide) =
                self.accepted(session, place, &proposals[position], &|text| cycles(text).is_some())?;
            Some(Improvement { session, guide, cycles: own, saved: before - own })
        })
    }

    /// The proposal's parallel form, or else its serial one. A form that grows a scalar too far gives way to its strips.
    fn accepted(
        &self,
        session: &Session,
        place: NodeId,
        proposal: &Proposal,
        is_reached: &dyn Fn(&str) -> bool,
    ) -> Option<(Session, Guide)> {
        let is_small = |(after, _): &(Session, Guide)| !outgrows_a_tile(session.program(), after.program());
        let in_strips = || {
            let reached = proposal.in_strips.iter().filter(|text| is_reached(text));
            reached.filter_map(|text| self.carry_out(session, place, text)).find(is_small)
        };
        let mut texts = proposal.parallel.iter().filter(|text| is_reached(text)).chain(&proposal.serial);
        texts.find_map(|text| {
            let found = self.carry_out(session, place, text)?;
            Some(Some(found).filter(is_small).or_else(in_strips))
        })?
    }

    fn carry_out(&self, session: &Session, place: NodeId, text: &str) -> Option<(Session, Guide)> {
        let sketch = Sketch::parse(&SourceFile::new("sketch", text)).ok()?;
        let settings = Settings { within: Some(place.into()), wanted: 1, ..self.settings.clone() };
        let found = explore(&mut session.clone(), Call::new("explore"), &sketch, &settings);
        let found = found.ok()?.into_iter().next()?;
        if found.is_unchanged || self.finishes_each && finish(found.session.program()).is_err() {
            return None;
        }
        let target = Target::shortest_for(session.program(), place).to_string();
        let at = Span::new(&SourceFile::new("sketch", target.as_str()), 0..target.len());
        Some((found.session, Guide { at: Some(at), items: found.shape.guides.last()?.items.clone() }))
    }
}

/// The estimate for the function's loops as they are, on one core.
pub fn cycles_as_written(session: &Session, function: NodeId, settings: &Settings) -> f64 {
    let cycles = |items: Vec<Item>| {
        let scope = Scope::of(session.program(), function, &items).ok()?;
        estimate(&items, &Prepared::new(session, scope, &items, &Names::default()).ok()?, settings)
    };
    items_of("for _ { ... }").and_then(cycles).unwrap_or_default()
}

fn items_of(text: &str) -> Option<Vec<Item>> {
    Some(Sketch::parse(&SourceFile::new("sketch", text)).ok()?.guides.pop()?.items)
}
