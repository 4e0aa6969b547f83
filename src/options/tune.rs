//! Choosing among candidates by timing them.

use super::{CacheOptions, DataOptions, compiler::words, seconds};
use crate::{input::Input, progress, report::Report};
use optitrust_ast::{Diagnostic, Kind, Result, Term, Var, words as words_in};
use optitrust_c::Unit;
use optitrust_measure::{Checks, Fate, Tuned, Tuning};
use optitrust_search::Sizes;
use serde_json::json;
use std::{num::NonZeroUsize, time::Duration};

/// The same for every budget, so that a longer second run carries on with the same list.
const CANDIDATES: usize = 48;

#[derive(clap::Args)]
#[command(next_help_heading = "Tuning")]
pub struct TuneOptions {
    /// Compile, check and time the best candidates for this long, and keep the fastest
    #[arg(long = "tune", value_name = "SECONDS", value_parser = seconds)]
    pub seconds: Option<Duration>,
    /// Put this command before each timing run, as in 'srun --exclusive'
    #[arg(long, value_name = "COMMAND", requires = "seconds")]
    launcher: Option<String>,
    /// How many timing runs may be under way at once
    #[arg(long, value_name = "N", default_value = "1", requires = "launcher")]
    launches: NonZeroUsize,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    data: DataOptions,
}

impl TuneOptions {
    /// The numbers among the `--arg`s, for the cost model.
    pub fn sizes(&self) -> Sizes {
        self.data
            .arguments
            .iter()
            .filter_map(|(name, value)| Some((name.split_whitespace().collect(), value.parse::<u32>().ok()?.into())))
            .collect()
    }

    /// Each `--arg` must name a variable of one of the functions, or a part of one. A tuning run makes its own, stricter check.
    pub fn check_names(&self, unit: &Unit, functions: &[&Term]) -> Result<()> {
        let knows = |term: &&Term, name: &str| {
            let named = term.descendants().flat_map(Term::named);
            let known: Vec<Var> = term.declared().iter().cloned().chain(named).collect();
            let is_root = |var: &&Var| Some(&**var.source_name()) == words_in(name).next();
            let is_whole = |var: &Var| {
                let part = || unit.parse_snippet(name, std::slice::from_ref(var.source()));
                **var.source_name() == *name || part().is_ok_and(|part| !matches!(part.kind(), Kind::Opaque(_)))
            };
            known.iter().filter(is_root).any(is_whole)
        };
        let is_unknown = |name: &&String| self.seconds.is_none() && !functions.iter().any(|term| knows(term, name));
        let Some(name) = self.data.arguments.iter().map(|(name, _)| name).find(is_unknown) else { return Ok(()) };
        let Some(function) = functions.first().and_then(|term| term.as_function()).filter(|_| functions.len() == 1)
        else {
            return Err(Diagnostic::unusable(format!("none of the functions has an argument `{name}`")));
        };
        let names: Vec<_> = function.params.iter().map(|var| format!("`{var}`")).collect();
        let help = if names.is_empty() { "it has none".into() } else { format!("it has {}", names.join(", ")) };
        Err(Diagnostic::unusable(format!("`{}` has no argument `{name}`", function.var)).help(help))
    }

    /// How many candidates a search should offer to [`Self::pick`].
    pub fn wanted(&self) -> usize {
        if self.seconds.is_some() { CANDIDATES } else { 1 }
    }

    /// The position of the fastest among `candidates`, which are whole C files, the most promising first.
    pub fn pick(
        &self,
        input: &Input,
        function: &str,
        candidates: &[Vec<u8>],
        relaxed: bool,
        report: &mut Report,
    ) -> Result<usize> {
        let Some(budget) = self.seconds else { return Ok(0) };
        let setup = self.data.setup(input, &[], Some(function))?;
        let progress = progress::countdown("running the input", budget);
        let observer = |number: usize, fate: &Fate| {
            if let Some(time) = fate.time() {
                progress.set_message(format!("candidate {} of {} takes {time:.2?}", number + 1, candidates.len()));
            }
        };
        let tuning = Tuning {
            budget,
            checks: Checks { tolerance: self.data.tolerance(relaxed), ..Checks::default() },
            launcher: words("--launcher", self.launcher.as_deref().unwrap_or_default())?,
            launches: self.launches.get(),
            cache: self.cache.folder()?,
            observer: &observer,
        };
        let tuned = optitrust_measure::tune(&setup, &input.path, candidates, &tuning)?;
        drop(progress);
        describe(&tuned, report);
        tuned.winner().ok_or_else(|| Diagnostic::refused("every candidate was dropped"))
    }
}

fn describe(tuned: &Tuned, report: &mut Report) {
    let mut candidates = vec![];
    for (fate, rank) in tuned.fates.iter().zip(1..) {
        let reason = if let Fate::Dropped(reason) = fate { Some(reason) } else { None };
        reason.inspect(|reason| report.note(format!("dropped candidate {rank}: it {reason}")));
        candidates
            .push(json!({ "rank": rank, "seconds": fate.time().map(|time| time.as_secs_f64()), "dropped": reason }));
    }
    let (winner, total, cached) = (tuned.winner(), tuned.fates.len(), tuned.cached);
    let timed = tuned.fates.iter().filter_map(Fate::time).count();
    let stopped = if tuned.interrupted { "interrupted; " } else { "" };
    let call = tuned.call.as_ref().map_or(String::new(), |call| format!(" with {call}"));
    match winner.map(|winner| (winner + 1, tuned.fates[winner].time())) {
        Some((rank, Some(time))) => report.note(format!(
            "{stopped}timed {timed} of {total} candidates ({cached} cached){call}; kept candidate {rank}, at {time:.2?}"
        )),
        Some((rank, None)) => report.note(format!(
            "{stopped}there was no time to measure a candidate; kept candidate {rank}, which the cost model prefers"
        )),
        None => {}
    }
    let tuning = json!({
        "candidates": candidates, "kept": winner.map(|winner| winner + 1), "cached": cached, "call": tuned.call,
        "interrupted": tuned.interrupted,
    });
    report.field("tuning", tuning);
}
