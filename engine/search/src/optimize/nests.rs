//! What spans several nests, and then the loops of each.

use super::{bodies, borders, extrema, fusion, lanes, progress::Progress, time};
use crate::{prepare::Prepared, worth::estimate};
use optitrust_ast::{Kind, Term};
use optitrust_steps::combined::loop_unswitch_all::nests_in;

fn is_branch(statement: &Term) -> bool {
    matches!(statement.kind(), Kind::If(..))
}

/// `statements` are some of those of `source`.
pub fn improve(progress: &mut Progress, source: &Prepared, statements: &[Term]) {
    let (program, model) = (source.session.program(), &source.model);
    let mut nests =
        Vec::from_iter(statements.iter().flat_map(|own| if is_branch(own) { nests_in(own) } else { vec![own] }));
    let (open, profile) = (nests.clone(), source.profile(&progress.settings.sizes));
    nests.retain(|nest| time::tile(progress, nest).is_none());
    for run in
        fusion::neighbours(&Vec::from_iter(nests.into_iter().filter(|nest| statements.iter().any(|own| own.is(nest)))))
    {
        fusion::fuse(progress, source.scope.function, &run);
    }
    for nest in open {
        let is_as_written = progress.session.program().term(nest.id()).is_ok_and(|now| now.is(nest));
        if is_as_written && borders::split(progress, source.scope.function, nest).is_some() {
            continue;
        }
        let mut rival = progress.clone();
        // Tiles would undo the instructions that widen as they add.
        let is_along_narrow_rows = |own: usize| {
            profile.work[own].narrow_sum.is_some()
                && profile.references[own].iter().all(|it| it.strides.last() <= Some(&1.0))
        };
        let is_own = |&own: &usize| {
            let term = &model.statements[own].term;
            nest.path_to(term.id()).is_some()
                && crate::schedule::pattern_of(term).is_some()
                && term.descendants().all(|part| part.as_loop().is_none())
                && !model.statements[own].loops.is_empty()
                && !is_along_narrow_rows(own)
                && program.loops_around(term.id()).is_ok_and(|loops| loops.len() >= 2)
        };
        let mut statements = Vec::from_iter((0..model.statements.len()).filter(is_own));
        // A sum that waits for its last addition has the most to gain.
        let waits =
            |own: usize| profile.references[own].iter().any(|it| it.mode.writes() && it.strides.last() == Some(&0.0));
        statements.sort_by_key(|&own| (std::cmp::Reverse((model.statements[own].loops.len(), waits(own))), own));
        // Statements of one loop are tried together, and again only if they have been parted.
        let mut tried = std::collections::BTreeSet::new();
        for statement in statements.into_iter().map(|own| model.statements[own].term.id()) {
            let innermost = progress.session.program().loops_around(statement).ok().and_then(|mut loops| loops.pop());
            if innermost.is_some_and(|term| tried.insert(term.id())) && bodies::improve(progress, statement).is_some() {
                tried.clear();
            }
        }
        let has_tiles = rival.guides.len() < progress.guides.len();
        // The model sees all of a nest whose loops have only changed places.
        let is_only_reordered = has_tiles
            && parts(progress, source) == parts(&rival, source)
            && progress.session.program().loops_around(nest.id()).is_ok_and(|around| !around.is_empty());
        let Ok(tiled) = progress.session.program().term(nest.id()) else { continue };
        let lead = lanes::lead_of_tiles(nest, &progress.guides[rival.guides.len()..]).filter(|_| has_tiles);
        lanes::add(progress, &tiled);
        // The tiles may have taken the loop that lanes would do more for.
        if let Some(lead) = lead
            && rival.session.program().term(nest.id()).is_ok_and(|own| lanes::add(&mut rival, &own))
        {
            lanes::add_threads(&mut rival, nest.id());
            let cycles =
                |own: &Progress| estimate(&own.session, source.scope.function, own.settings).map(|it| it.cycles);
            let lead = lead.min(if is_only_reordered { 1.0 } else { f64::MAX });
            if cycles(&rival).zip(cycles(progress)).is_some_and(|(own, other)| own < other * lead) {
                *progress = rival;
            }
        }
        extrema::add(progress, nest.id());
        lanes::add_threads(progress, nest.id());
    }
}

/// How many loops and variables the function has.
fn parts(progress: &Progress, source: &Prepared) -> Option<usize> {
    let function = progress.session.program().term(source.scope.function).ok()?;
    Some(function.descendants().filter(|part| matches!(part.kind(), Kind::For(_) | Kind::Let(..))).count())
}
