//! The account in sentences, which the terminal and the page share.

use super::{Account, Ending, Entry, Kept};
use crate::jobs::{Obstacle, Unlock};
use std::collections::BTreeSet;

/// With three digits.
pub fn duration(seconds: f64) -> String {
    let (value, unit) = if seconds < 1.0 { (1e3 * seconds, "ms") } else { (seconds, "s") };
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

/// Each line is a heading and a text.
fn lines_on_change(what: &[String], doubt: Option<&str>) -> Vec<(&'static str, String)> {
    let proved = match doubt {
        None => "each step, and the printed code against the original for all data at the sizes tried".into(),
        Some(doubt) => format!("each step; the check of the printed code does not cover all of it: {doubt}"),
    };
    vec![("done", what.join("; ")), ("proved", proved)]
}

pub fn lines_on_obstacle(obstacle: &Obstacle) -> Vec<(&'static str, String)> {
    let place = obstacle.place.iter().map(|place| ("at", format!("{}:{}: {}", place.file, place.line, place.code)));
    let unlock = |Unlock { by, gain, is_measured }: &Unlock| match gain {
        Some(gain) => ("unlock", format!("{by}: {gain:.1}x {}", if *is_measured { "measured" } else { "estimated" })),
        None => ("unlock", by.clone()),
    };
    [("stays", obstacle.reason.clone())].into_iter().chain(place).chain(obstacle.unlocks.iter().map(unlock)).collect()
}

impl Entry {
    pub(super) fn place(&self) -> String {
        format!("{}:{}", self.file.display(), self.line)
    }

    pub(super) fn shares(&self) -> String {
        let [own, all] = [self.share, self.share_with_callees].map(|share| (100.0 * share).round());
        format!(
            "{own}% of the time{}",
            if all > own + 1.0 { format!(" ({all}% with its callees)") } else { String::new() }
        )
    }

    pub(super) fn verdict(&self) -> String {
        match &self.change {
            None if self.inlined_into.is_empty() => "unchanged".into(),
            None => format!("now a part of {}", self.inlined_into.join(" and ")),
            Some(Kept { gain, timed_in, .. }) if timed_in.is_empty() => format!("{gain:.2}x as fast"),
            Some(Kept { gain, timed_in, .. }) => format!("makes {} {gain:.2}x as fast", timed_in.join(" and ")),
        }
    }

    pub(super) fn lines(&self) -> Vec<(&'static str, String)> {
        // `w` and `image->w` are one size.
        let (mut sizes, mut seen) = (Vec::from_iter(&self.sizes), BTreeSet::new());
        sizes.sort_by_key(|(name, _)| name.matches(['.', '>']).count());
        sizes.retain(|(name, value)| seen.insert((name.rsplit(['.', '>']).next(), **value)));
        let sizes = Vec::from_iter(sizes.iter().map(|(name, value)| format!("{name}={value}"))).join(" ");
        let mut calls = self.calls.to_string();
        calls.extend((!sizes.is_empty()).then(|| format!(", typically with {sizes}")));
        calls.extend(self.hot_line.map(|line| format!("; the costliest loop is at line {line}")));
        let change = self.change.iter().flat_map(|kept| lines_on_change(&kept.what, kept.doubt.as_deref()));
        [("calls", calls)].into_iter().chain(change).chain(self.obstacle.iter().flat_map(lines_on_obstacle)).collect()
    }
}

impl Account {
    pub(super) fn headline(&self) -> String {
        match (self.seconds_before, self.seconds_after.zip(self.speedup)) {
            (None, _) => "Nothing is changed: the program was not yet profiled".into(),
            (Some(before), Some((after, gain))) => {
                format!("The program is {gain:.2}x as fast: {} before, {} after", duration(before), duration(after))
            }
            _ if !self.files.is_empty() => {
                "The changes so far are kept, but the whole program was not timed with them".into()
            }
            (Some(before), _) if self.functions.is_empty() => {
                format!("Nothing is changed: no function of the project's C takes 2% of the run's {}", duration(before))
            }
            (Some(before), _) => {
                format!("Nothing is changed: no rewrite was measured to help the run of {}", duration(before))
            }
        }
    }

    /// On the comparison, the budget and the files that were left alone.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = vec![];
        let how =
            self.tolerance.map_or("exactly the same".into(), |it| format!("the same within a tolerance of {it:e}"));
        match self.compared.join(", ") {
            _ if self.files.is_empty() => {}
            outputs if outputs.is_empty() => {
                remarks.push("The run has no steady output, so only its exit status was compared.".into())
            }
            outputs => remarks.push(format!("The output is {how}: {outputs}.")),
        }
        let left_out = self.left_out.iter();
        remarks.extend(
            left_out.map(|part| {
                format!("Left out of the comparison, since it differs between runs of the original: {part}.")
            }),
        );
        remarks.extend(self.passed_over.iter().map(|why| format!("{why}.")));
        match self.ending {
            Ending::Finished => {}
            Ending::OutOfTime => {
                remarks.push("The budget was too short for all the work. The same command resumes from here.".into())
            }
            Ending::Interrupted => remarks.push("The run was interrupted. The same command resumes from here.".into()),
        }
        remarks
    }

    pub fn text(&self) -> String {
        let mut lines = vec![format!("{}.", self.headline())];
        for entry in &self.functions {
            let (name, shares) = (&entry.function, entry.shares());
            lines.extend([String::new(), format!("{name} ({}): {shares}, {}", entry.place(), entry.verdict())]);
            lines.extend(entry.lines().iter().map(|(heading, text)| format!("  {heading}: {text}")));
        }
        let remarks = self.remarks();
        lines.extend((!remarks.is_empty()).then(String::new).into_iter().chain(remarks));
        // The user's text must not steer the terminal.
        lines
            .iter()
            .map(|line| line.replace(|letter: char| letter.is_control() && letter != '\t', "\u{fffd}") + "\n")
            .collect()
    }
}
