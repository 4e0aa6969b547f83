//! Follows a sketch, guide after guide, and has the checked steps carry out what the search finds.

use crate::{
    Alternative, Counts, Settings,
    extract::Ban,
    plan::shape,
    prepare::{Preparation, Prepared, Scope, function_to_rewrite},
    rank::{Ranked, rank},
    realise::{Refusal, Request, apply_requests, superseding},
    sketch::{Form, Guide, Item, Names, Sketch, all_items},
    trapezoids,
    worth::spare_small_calls,
};
use optitrust_ast::{Diagnostic, NodeId, Result};
use optitrust_steps::{
    Call, Candidate, Growth, SearchReport, Session, StepRecord, basic::scalars::specialize_assume::assume,
};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// After this many refusals, other sizes and other statements for the same branches are not tried.
const MOST_REFUSALS: usize = 4;
/// How many alternatives the report describes, unless more are wanted.
const REPORTED: usize = 5;

/// Where some guides have led.
#[derive(Clone)]
struct State {
    /// With the planned loops, but without the words and stages.
    plain: Session,
    requests: Vec<Request>,
    finished: Session,
    names: Names,
    function: String,
    guides: Vec<Guide>,
    cycles: f64,
    counts: Counts,
}

impl State {
    /// After a guide that is carried out as it is written, on the finished code.
    fn directed(&self, session: Session, guide: Guide, scope: &Scope) -> Self {
        Self {
            plain: session.clone(),
            requests: vec![],
            finished: session,
            function: scope.function_name.clone(),
            guides: [&self.guides[..], &[guide]].concat(),
            ..self.clone()
        }
    }
}

struct Explorer<'a> {
    settings: &'a Settings<'a>,
    report: SearchReport,
    /// The steps up to the refusal that is reported, for the trace.
    refused: Option<Session>,
}

/// Rewrites the session's program into the sketched shape, as one step named by `call`.
///
/// Returns up to [`Settings::wanted`] alternatives from the best, which is the one that the session takes.
pub fn explore(session: &mut Session, call: Call, sketch: &Sketch, settings: &Settings) -> Result<Vec<Alternative>> {
    explore_after(session, call, sketch, settings, SearchReport::default())
}

/// [`explore`] for a sketch that an earlier search has chosen, whose graphs and rivals the report keeps.
pub fn explore_after(
    session: &mut Session,
    call: Call,
    sketch: &Sketch,
    settings: &Settings,
    earlier: SearchReport,
) -> Result<Vec<Alternative>> {
    let rivals = earlier.candidates.clone();
    let mut explorer =
        Explorer { settings, report: SearchReport { sketch: sketch.to_string(), ..earlier }, refused: None };
    let start = session.clone();
    let mut states = explorer.follow_all(sketch, Session::new(session.program().clone()));
    for state in states.iter_mut().flatten().filter(|_| sketch.spares_small_calls) {
        spare_small_calls(&mut state.finished, &start, &state.function, settings);
    }
    explorer.report.candidates.extend(rivals.into_iter().skip(1));
    let adopt = |session: &mut Session, steps: Option<&Session>, outcome: Result<()>, report: SearchReport| {
        session.search(call.clone(), |session, slot| {
            *slot = report;
            // A refused step is run again, so that the trace shows it.
            let repeat =
                |record: &StepRecord| session.repeat(&record.call, record) || session.call(record.call.clone()).is_ok();
            steps.map_or(&[][..], Session::records).iter().all(repeat);
            outcome
        })
    };
    let states = match states {
        Ok(states) => states,
        Err(error) => return adopt(session, explorer.refused.as_ref(), Err(error), explorer.report).map(|()| vec![]),
    };
    let describe = |state: &State| Sketch {
        function: sketch.function.clone().filter(|_| settings.function.is_none()),
        spares_small_calls: sketch.spares_small_calls,
        values: sketch.values.clone(),
        guides: state.guides.clone(),
    };
    let mut alternatives = vec![];
    for state in &states {
        let (mut session, mut report, shape) = (start.clone(), explorer.report.clone(), describe(state));
        let last = state.guides.last().map(|guide| text_of(guide.clone()));
        report.candidates.iter_mut().for_each(|candidate| candidate.chosen = Some(&candidate.shape) == last.as_ref());
        adopt(&mut session, Some(&state.finished), Ok(()), report)?;
        alternatives.push(Alternative {
            session,
            function: state.function.clone(),
            shape,
            cycles: state.cycles,
            counts: state.counts,
            is_unchanged: state.finished.records().is_empty(),
            code: None,
        });
    }
    *session = alternatives[0].session.clone();
    Ok(alternatives)
}

fn text_of(guide: Guide) -> String {
    Sketch { guides: vec![guide], ..Sketch::default() }.to_string()
}

impl Explorer<'_> {
    fn follow_all(&mut self, sketch: &Sketch, mut session: Session) -> Result<Vec<State>> {
        let program = &session.program().clone();
        let named = self
            .settings
            .function
            .map(|name| (name, None))
            .or(sketch.function.as_ref().map(|(name, span)| (&**name, Some(span))));
        let is_targeted = sketch.guides.first().is_some_and(|guide| guide.at.is_some());
        let outer: Vec<Option<NodeId>> = match (&self.settings.within, named) {
            (Some(target), _) => Scope::matches(program, target, None)?.into_iter().map(Some).collect(),
            (None, None) if is_targeted => vec![None],
            _ => {
                vec![Some(function_to_rewrite(program, named.map(|(name, _)| name), named.and_then(|(_, span)| span))?)]
            }
        };
        for (name, value) in &sketch.values {
            let function =
                outer.first().copied().flatten().map_or_else(|| function_to_rewrite(program, None, None), Ok)?;
            assume(&mut session, function, name, *value)?;
        }
        let (requests, names, function, guides, cycles, counts) = Default::default();
        let mut states = vec![State {
            finished: session.clone(),
            plain: session,
            requests,
            names,
            function,
            guides,
            cycles,
            counts,
        }];
        for within in outer {
            // A guide's `at` holds for the following ones too, until another.
            let mut at = None;
            let mut history = vec![];
            for guide in &sketch.guides {
                at = guide.at.clone().or(at);
                history.push(states);
                states =
                    self.follow_from_latest(&Guide { at: at.clone(), items: guide.items.clone() }, within, &history)?;
            }
        }
        Ok(states)
    }

    /// A guide describes the whole, so if an earlier one has made loops that it does not want, it starts from before.
    fn follow_from_latest(
        &mut self,
        guide: &Guide,
        within: Option<NodeId>,
        history: &[Vec<State>],
    ) -> Result<Vec<State>> {
        let mut refusal = None;
        for earlier in history.iter().rev() {
            let mut states = vec![];
            for state in earlier {
                match self.follow_at(guide, within, state) {
                    Ok(found) => states.extend(found),
                    Err(error) => refusal = Some(error),
                }
            }
            states.sort_by(|a, b| a.cycles.total_cmp(&b.cycles));
            states.truncate(self.settings.wanted.max(1));
            if !states.is_empty() {
                return Ok(states);
            }
        }
        Err(refusal.expect("the history has a state, which led nowhere"))
    }

    fn follow_at(&mut self, guide: &Guide, within: Option<NodeId>, state: &State) -> Result<Vec<State>> {
        let mut states = vec![state.clone()];
        let places = match &guide.at {
            Some(text) => {
                let target = (self.settings.read_target)(text)?;
                let places = Scope::matches(state.plain.program(), &target, within).or_else(|error| {
                    let Some(outer) = within else { return Err(error) };
                    let source = Prepared::new(
                        &state.plain,
                        Scope::of(state.plain.program(), outer, &[])?,
                        &guide.items,
                        &state.names,
                    )?;
                    let inlined = source.after(Preparation::Inline(source.hiding_calls()?))?;
                    (states[0].plain, states[0].names) = (inlined.session.clone(), inlined.model.names.clone());
                    Scope::matches(inlined.session.program(), &target, within)
                });
                places.map_err(|error| error.requested_at(&text.first_line(), "in this target"))?
            }
            None => Vec::from_iter(within),
        };
        for place in places {
            states = self.follow(guide, place, &states[0])?;
        }
        Ok(states)
    }

    /// Realises the guide's alternatives from the cheapest, until enough have passed the steps.
    fn follow(&mut self, guide: &Guide, place: NodeId, state: &State) -> Result<Vec<State>> {
        if let Some(item) = all_items(&guide.items).find(|item| matches!(item.form, Form::Rewriting(_))) {
            let [Item { form: Form::Rewriting(rewriting), .. }] = &guide.items[..] else {
                let error =
                    Diagnostic::unusable(format!("`{}` is a guide of its own", item.form)).help("put `then` after it");
                return Err(crate::explain::blame(error, item, "here"));
            };
            let (mut session, scope) = (state.finished.clone(), Scope::of(state.finished.program(), place, &[])?);
            crate::rewritings::apply(&mut session, place, rewriting)?;
            return Ok(vec![state.directed(session, guide.clone(), &scope)]);
        }
        if crate::pipeline::is_directed(&guide.items) {
            return self.follow_pipeline(guide, place, state);
        }
        if trapezoids::are_asked(&guide.items) {
            let (mut session, scope) =
                (state.finished.clone(), Scope::of(state.finished.program(), place, &guide.items)?);
            trapezoids::realise(&mut session, &scope, &guide.items)
                .inspect_err(|_| self.refused = Some(session.clone()))?;
            return Ok(vec![state.directed(session, guide.clone(), &scope)]);
        }
        let source = Prepared::new(
            &state.plain,
            Scope::of(state.plain.program(), place, &guide.items)?,
            &guide.items,
            &state.names,
        )?;
        let ranking = rank(&guide.items, &source, self.settings);
        self.note_growth(&ranking.growth);
        let wanted = self.settings.wanted.max(1);
        let mut shapes = BTreeSet::new();
        let mut waiting = ranking
            .alternatives
            .into_iter()
            .filter(|ranked| shapes.insert(text_of(described(ranked, guide))) || ranked.found.distance.doubts > 0);
        let (mut states, mut refusals) = (Vec::<State>::new(), BTreeMap::<usize, Vec<(Diagnostic, Session)>>::new());
        while states.len() < wanted {
            // What a guard refuses is tried once, and only for want of anything else.
            let is_worth_trying = |ranked: &Ranked| {
                let refused = refusals.get(&ranked.variant).map_or(0, Vec::len);
                if ranked.found.distance.doubts == 0 {
                    refused < MOST_REFUSALS
                } else {
                    refused == 0 && states.is_empty()
                }
            };
            let count = if states.is_empty() { 1 } else { wanted - states.len() };
            let batch: Vec<Ranked> = waiting.by_ref().filter(is_worth_trying).take(count).collect();
            if batch.is_empty() {
                break;
            }
            let attempt = |ranked: Ranked| {
                let mut refused = vec![];
                (ranked.variant, self.realise_with_retries(ranked, guide, state, &mut refused), refused)
            };
            for (variant, next, refused) in batch.into_par_iter().map(attempt).collect::<Vec<_>>() {
                states.extend(next);
                refusals.entry(variant).or_default().extend(refused);
            }
        }
        let realised = states.iter().filter_map(|state| Some((state.guides.last()?.clone(), state.cycles)));
        let runners_up = waiting
            .filter(|ranked| ranked.found.distance.doubts == 0)
            .map(|ranked| (described(&ranked, guide), ranked.cycles));
        let reported = realised.chain(runners_up).take(wanted.max(REPORTED));
        self.report.candidates = reported
            .map(|(guide, cost)| Candidate { shape: text_of(guide), cost, seconds: None, chosen: false })
            .collect();
        if !states.is_empty() {
            return Ok(states);
        }
        let (errors, sessions): (Vec<_>, Vec<_>) =
            refusals.into_values().filter_map(|refused| refused.into_iter().next()).unzip();
        self.refused = sessions.into_iter().next();
        Err(first_of(errors.into_iter().chain(ranking.mismatches)))
    }

    fn follow_pipeline(&mut self, guide: &Guide, place: NodeId, state: &State) -> Result<Vec<State>> {
        let scope = Scope::of(state.finished.program(), place, &[])?;
        let schedules = crate::pipeline::schedules(&state.finished, scope.block, &guide.items, self.settings).map_err(
            |refused| {
                self.refused = Some(refused.1);
                refused.0
            },
        )?;
        let states = schedules.into_iter().map(|schedule| {
            let guide = Guide { at: guide.at.clone(), items: schedule.items };
            let (shape, cost) = (text_of(guide.clone()), schedule.cycles);
            self.report.candidates.push(Candidate { shape, cost, seconds: None, chosen: false });
            State { cycles: cost, ..state.directed(schedule.session, guide, &scope) }
        });
        Ok(states.collect())
    }

    /// When a step refuses some statements for an item, the item may still suit others.
    fn realise_with_retries(
        &self,
        mut ranked: Ranked,
        guide: &Guide,
        state: &State,
        refused: &mut Vec<(Diagnostic, Session)>,
    ) -> Option<State> {
        let (mut bans, first): (Vec<Ban>, _) = (vec![], ranked.found.distance);
        loop {
            let mut session = ranked.reading.prepared.session.clone();
            let Refusal { error, part } = match realise(&ranked, guide, state, &mut session) {
                Ok(state) => return Some(state),
                Err(refusal) => refusal,
            };
            refused.push((error, session));
            bans.push(part.filter(|part| !bans.contains(part) && refused.len() < MOST_REFUSALS)?);
            ranked = Ranked::new(ranked.variant, &ranked.reading, ranked.guide.clone(), &bans, self.settings)?;
            let next = ranked.found.distance;
            if next.doubts > 0 || next.liberties > first.liberties || next.changes > first.changes {
                return None;
            }
        }
    }

    /// The graphs of a guide's alternatives add up. A long series is thinned out.
    fn note_growth(&mut self, graphs: &[Growth]) {
        let mut total = self.report.growth.last().copied().unwrap_or(Growth { nodes: 0, classes: 0 });
        for batch in graphs.chunks(graphs.len().div_ceil(20).max(1)) {
            total = batch.iter().fold(total, |sum, graph| Growth {
                nodes: sum.nodes + graph.nodes,
                classes: sum.classes + graph.classes,
            });
            self.report.growth.push(total);
        }
    }
}

/// The first branch's refusal, with a line for each other reason.
fn first_of(mut errors: impl Iterator<Item = Diagnostic>) -> Diagnostic {
    let first = errors.next().unwrap_or_else(|| Diagnostic::refused("no choice of sizes suits the loops"));
    let mut said = BTreeSet::from([first.message.clone()]);
    let others = errors.filter(|other| said.insert(other.message.clone())).take(REPORTED);
    others.fold(first, |first, other| first.help(format!("another branch of `either` fails too: {}", other.message)))
}

/// Leaves in `session` the steps that were run, also when one is refused.
fn realise(
    ranked: &Ranked,
    guide: &Guide,
    state: &State,
    session: &mut Session,
) -> std::result::Result<State, Refusal> {
    let requests = superseding(&state.requests, ranked.with_layout(|layout| layout.realise(session))?);
    let plain = session.clone();
    apply_requests(session, &requests)?;
    let (names, guides) =
        (ranked.reading.prepared.model.names.clone(), [&state.guides[..], &[described(ranked, guide)]].concat());
    Ok(State {
        plain,
        requests,
        finished: session.clone(),
        names,
        function: ranked.reading.prepared.scope.function_name.clone(),
        guides,
        cycles: ranked.cycles,
        counts: ranked.counts,
    })
}

/// The guide with its choices made, and its loops named.
fn described(ranked: &Ranked, guide: &Guide) -> Guide {
    let stores = all_items(&ranked.guide).filter(|item| matches!(item.form, Form::Store { .. })).cloned();
    let mut items = ranked.with_layout(|layout| shape(layout.plans, layout.items, layout.model, layout.space));
    if items.iter().any(|item| !matches!(item.form, Form::Open)) {
        items.retain(|item| !matches!(item.form, Form::Open));
    }
    Guide { at: guide.at.clone(), items: stores.chain(items).collect() }
}
