//! A schedule as a guide, which the steps can be led to and the user can refine.

use super::{Body, Schedule, judge::Judge};
use crate::{
    cost::{Stream, Workload},
    sketch::{Fit, For, Form, Item, Pattern, Words},
};
use optitrust_ast::{Kind, Name, Term};
use optitrust_rules::loops::WHOLE;

/// How far a sum runs while its cells stay in registers. The loop over these runs bounds what their stage covers.
const RUN: u64 = 512;

impl Judge<'_> {
    /// `shared` is the position of the parallel loop.
    pub(super) fn guide(&self, schedule: &Schedule, shared: Option<usize>) -> Option<Vec<Item>> {
        let (model, levels) = (&self.body.prepared.model, &schedule.levels);
        let statement = self.body.statements.iter().rev().find_map(|&own| pattern_of(&model.statements[own].term))?;
        let rolled = levels.iter().rposition(|level| !self.is_straight(level)).map(|at| levels[at].axis);
        let first_tight = levels.iter().position(|level| Some(level.axis) == rolled).filter(|_| self.body.is_alone);
        let skewed = self.body.skewed.and_then(|depth| levels.iter().position(|level| level.axis == self.axes[depth]));
        let is_alike = |&&own: &&usize| statement.fit(&model.statements[own].term, &model.names) == Some(Fit::Exact);
        let earlier = model.top.iter().take_while(|own| !self.body.statements.contains(own)).filter(is_alike);
        let is_as_deep = |own: &&usize| model.statements[**own].loops.len() >= self.axes.len();
        let lookalikes = Vec::from_iter(earlier.filter(is_as_deep).map(|_| Form::Statement(statement.clone()).into()));
        let mut items = if self.body.is_alone { vec![Form::Statement(statement).into()] } else { holding(statement) };
        for (at, level) in levels.iter().enumerate().rev() {
            let over = |body: Vec<Item>| For::over(Some(model.index_name(level.axis).into()), body);
            let is_open = at + 1 < levels.len() && first_tight.is_none_or(|tight| at < tight);
            let words = Words { parallel: shared == Some(at), skew: skewed == Some(at), ..level.words };
            let stages = |writes: bool| {
                let own = schedule.stages.iter().filter(move |own| own.0 == at && self.stream(own.1).writes == writes);
                own.filter_map(|own| self.streams.iter().find(|known| known.0 == own.1)?.1.clone().map(Item::from))
            };
            let own = over(if is_open { opened(items) } else { items }).by(level.stride);
            let inside = if stages(true).next().is_some() && level.span == WHOLE {
                let plain = own.with(Words { split: false, skew: false, ..words });
                let words = Words { split: words.split, skew: words.skew, ..Words::NONE };
                vec![over(stages(true).chain([plain.into()]).collect()).by(RUN).with(words).into()]
            } else {
                stages(true).chain([own.with(words).into()]).collect()
            };
            items = stages(false).chain(inside).collect();
        }
        // Naming the statements that look the same tells this one from them.
        Some((!lookalikes.is_empty()).then(|| Form::Contains(lookalikes).into()).into_iter().chain(items).collect())
    }
}

fn opened(items: Vec<Item>) -> Vec<Item> {
    [vec![Form::Open.into()], items, vec![Form::Open.into()]].concat()
}

/// The items of a block that has the statement somewhere in it.
pub fn holding(statement: Pattern) -> Vec<Item> {
    opened(vec![Form::Contains(vec![Form::Statement(statement).into()]).into()])
}

/// The last assignment in the statement, as a sketch names it.
pub fn pattern_of(statement: &Term) -> Option<Pattern> {
    fn spelled(place: &Term) -> Option<Pattern> {
        match place.kind() {
            Kind::Var(var) => Some(Pattern::Name(var.source_name().clone())),
            Kind::Index(array, _) | Kind::Get(array) | Kind::Deref(array) => spelled(array),
            Kind::Field(record, name) => Some(Pattern::Field(spelled(record)?.into(), name.clone())),
            _ => None,
        }
    }
    let mut pending = vec![statement];
    while let Some(term) = pending.pop() {
        match term.kind() {
            Kind::Set { place, op, .. } => return Some(Pattern::Set(spelled(place)?.into(), *op, Pattern::Any.into())),
            Kind::Seq(_) | Kind::If(..) | Kind::For(_) => pending.extend(term.children()),
            _ => {}
        }
    }
    None
}

/// The stage that copies this stream of the body and no other, if it is one that a copy could serve.
pub(super) fn stage_of(number: usize, streams: &[usize], body: &Body, workload: &Workload) -> Option<Form> {
    let (all, model) = (&workload.streams.all, &body.prepared.model);
    let (stream, location) = (&all[number], &all[number].first.location);
    let is_written = all.iter().any(|other| other.array == stream.array && other.writes);
    let is_plain = location.path.len() <= 1 && location.symbols().iter().all(|it| it.is_index() || it.depth() == 0);
    if !is_plain || !stream.writes && (is_written || stream.slides() || stream.rows.1 > 1.0 || stream.is_scalar()) {
        return None;
    }
    let around = body.prepared.session.program().loops_around(model.statements[body.statements[0]].term.id()).ok()?;
    let indices = around.iter().filter_map(Term::as_loop).map(|header| header.index.source_name().clone());
    let mut own = Vec::<Name>::from_iter(indices.filter(|index| location.moves_with(index)));
    own.dedup();
    // The arrays of one structure go by its name.
    let is_namesake = |other: &Stream| {
        let is_behind = |own: &Stream| own.first.location.base.var().is_none() && !own.is_scalar();
        other.array == stream.array
            || is_behind(other) && is_behind(stream) && other.first.vars.first() == stream.first.vars.first()
    };
    let others = Vec::from_iter(streams.iter().filter(|&&other| other != number && is_namesake(&all[other])));
    let tells_apart = |along: &Vec<Name>| {
        others.iter().all(|&&other| along.iter().any(|index| !all[other].first.location.moves_with(index)))
    };
    let mut choices =
        [vec![]].into_iter().chain(own.iter().rev().map(|index| vec![index.clone()])).chain([own.clone()]);
    let var = stream.first.vars.first()?.source_name().clone();
    Some(Form::Stage { var, along: choices.find(tells_apart)?, copy: None })
}
