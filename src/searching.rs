//! What the commands that search share: their settings, the list of alternatives, and the choice among them.

use crate::{
    conclude,
    input::Input,
    options::{OutputOptions, SearchOptions, TuneOptions},
    report::Report,
};
use optitrust_ast::Result;
use optitrust_search::{Alternative, Settings, sketch::Sketch};
use optitrust_steps::{Session, StepRecord};
use rayon::prelude::*;
use serde_json::json;

/// Each listed alternative goes through the checked steps, which takes time.
const MOST_LISTED: usize = 100;

pub struct SearchCommand<'a> {
    pub input: &'a Input,
    pub output: &'a OutputOptions,
    pub search: &'a SearchOptions,
    pub tune: &'a TuneOptions,
}

impl SearchCommand<'_> {
    pub fn settings(&self, session: &Session) -> Settings<'static> {
        Settings {
            sizes: self.tune.sizes(),
            wanted: self.listed().max(self.tune.wanted()),
            unguided: self.search.unguided,
            ..Settings::new(self.search.cpu(session.program()), optitrust_script::parse_target)
        }
    }

    fn listed(&self) -> usize {
        self.search.top.map_or(0, |top| top.get().min(MOST_LISTED))
    }

    /// Lists the alternatives, keeps the best or the fastest, and delivers it. `session` shows a refusal in the trace.
    /// Returns the one that it has kept.
    pub fn conclude(
        &self,
        session: &Session,
        found: Result<Vec<Alternative>>,
        if_unchanged: &str,
        report: &mut Report,
    ) -> Result<Alternative> {
        let alternatives = match found {
            Ok(alternatives) => alternatives,
            Err(refusal) => {
                return conclude::conclude(session, Err(refusal.clone()), self.output, report).and(Err(refusal));
            }
        };
        self.list(&alternatives, report);
        let tunable = &alternatives[..alternatives.len().min(self.tune.wanted())];
        let finish =
            |own: &Alternative| own.code.clone().map_or_else(|| optitrust_lower::finish(own.session.program()), Ok);
        let mut codes: Vec<_> = tunable.par_iter().map(finish).collect();
        let (positions, candidates): (Vec<_>, Vec<_>) =
            codes.iter().enumerate().filter_map(|(position, code)| Some((position, code.clone().ok()?.code))).unzip();
        let chosen = match candidates.is_empty() {
            true => 0,
            false => {
                positions[self.tune.pick(
                    self.input,
                    &alternatives[0].function,
                    &candidates,
                    session.program().options().relaxed,
                    report,
                )?]
            }
        };
        let Alternative { session, shape, is_unchanged, .. } = &alternatives[chosen];
        if *is_unchanged {
            report.note(if_unchanged);
        }
        report.field("changed", !is_unchanged);
        report.field("shape", shape.to_string());
        let mut searches =
            session.records().iter().flat_map(StepRecord::descendants).filter_map(|record| record.search.as_ref());
        let size = searches.find_map(|search| search.growth.last());
        let (nodes, classes) = size.map_or((0, 0), |size| (size.nodes, size.classes));
        report.field("egraph", json!({ "nodes": nodes, "classes": classes }));
        conclude::deliver(session, codes.swap_remove(chosen), &[], self.output, report)?;
        Ok(alternatives[chosen].clone())
    }

    /// The list takes standard output if the C does not.
    fn list(&self, alternatives: &[Alternative], report: &mut Report) {
        let mut listed: Vec<_> = alternatives.iter().take(self.listed()).collect();
        listed.sort_by(|a, b| a.cycles.total_cmp(&b.cycles));
        for (alternative, rank) in listed.iter().zip(1..) {
            let (cycles, shape) = (alternative.cycles, Sketch { function: None, ..alternative.shape.clone() });
            let text = format!(
                "// {rank}. about {cycles:.2e} cycles, {:.2}x the best\n{shape}",
                cycles.max(1.0) / listed[0].cycles.max(1.0)
            );
            if self.output.code_file().is_some() { report.print(text + "\n") } else { report.note(text) }
        }
        if self.search.top.is_some() {
            let fields = listed.iter().map(|Alternative { cycles, shape, counts, .. }| {
                let events = counts.listed().map(|(name, count, price)| (name.to_owned(), json!([count, price])));
                json!({ "cycles": cycles, "shape": shape.to_string(), "events": serde_json::Map::from_iter(events) })
            });
            report.field("alternatives", fields.collect::<Vec<_>>());
        }
    }
}
