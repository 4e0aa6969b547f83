//! What the program must print and write, less what differs between its own runs.

use crate::patch::{compare, lines};
use serde::{Deserialize, Serialize};
use similar::DiffOp;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

pub const STANDARD_OUTPUT: &str = "standard output";
pub const STANDARD_ERROR: &str = "standard error";
/// A number this long does not come out the same in several runs by chance.
const TELLING_DIGITS: usize = 5;

/// The two streams, and each file, whose name starts with `.` or `/`.
pub type Outputs = BTreeMap<PathBuf, Vec<u8>>;

/// What differs between runs in one output.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Unsteady {
    is_whole: bool,
    /// The number of lines differs too.
    is_ragged: bool,
    /// The lines, from 0, each with the positions of its long numbers that never differed.
    lines: BTreeMap<usize, BTreeSet<usize>>,
}

pub struct Expected {
    outputs: Outputs,
    pub unsteady: BTreeMap<String, Unsteady>,
    tolerance: Option<f64>,
}

impl Expected {
    pub fn new(outputs: Outputs, tolerance: Option<f64>) -> Self {
        Self { outputs, unsteady: BTreeMap::new(), tolerance }
    }

    /// Leaves out what differs between two runs of one build.
    pub fn learn(&mut self, runs: [&Outputs; 2]) {
        for (name, own) in self.outputs.iter().filter(|(name, _)| runs[0].get(*name) != runs[1].get(*name)) {
            let unsteady = self.unsteady.entry(name.display().to_string()).or_default();
            match runs.map(|run| run.get(name).filter(|bytes| is_text(bytes))) {
                [Some(first), Some(second)] => unsteady.learn(&lines(own), [&lines(first), &lines(second)]),
                _ => unsteady.is_whole = true,
            }
        }
    }

    fn unsteady_in(&self, name: &Path) -> Option<&Unsteady> {
        self.unsteady.get(&*name.to_string_lossy())
    }

    /// The first difference, in words.
    pub fn difference(&self, found: &Outputs) -> Option<String> {
        self.outputs.iter().find_map(|(name, own)| {
            let unsteady = self.unsteady_in(name).cloned().unwrap_or_default();
            let (title, other) = (title(name), found.get(name));
            match other {
                _ if unsteady.is_whole || other == Some(own) => None,
                None => Some(format!("{title} is missing")),
                Some(other) if !is_text(own) => Some(format!(
                    "{title} differs at byte {}",
                    own.iter().zip(other).take_while(|(a, b)| a == b).count()
                )),
                Some(other) => {
                    let texts = unsteady.steady_parts(&lines(own), &lines(other), self.tolerance);
                    let found = optitrust_measure::compare_outputs([&texts[0], &texts[1]], self.tolerance)?;
                    let place = found.place.replace("the output", &title);
                    Some(format!("{place} is {}, not {}", found.found, found.expected))
                }
            }
        })
    }

    /// Takes over what an earlier run has found unsteady, if that run's other results were these.
    pub fn resumes(&mut self, unsteady: &BTreeMap<String, Unsteady>, digest: &str) -> bool {
        self.unsteady.clone_from(unsteady);
        let is_same = self.digest() == digest;
        self.unsteady.retain(|_, _| is_same);
        is_same
    }

    /// Tells the results of another day from these.
    pub fn digest(&self) -> String {
        let steady = self.outputs.iter().map(|(name, own)| match self.unsteady_in(name) {
            None => crate::digest(own),
            Some(unsteady) if unsteady.is_whole || unsteady.is_ragged => String::new(),
            Some(unsteady) => crate::digest(&unsteady.steady_parts(&lines(own), &lines(own), None)[0]),
        });
        crate::digest(String::from_iter(steady))
    }

    /// Gives the program's files the contents that the original gives them, after a run that may not have.
    pub fn restore_files(&self) {
        let is_file = |name: &Path| name.starts_with(".") || name.is_absolute();
        for (file, own) in self.outputs.iter().filter(|(name, _)| is_file(name) && self.unsteady_in(name).is_none()) {
            if fs::read(file).is_ok_and(|bytes| bytes != *own) {
                fs::write(file, own).ok();
            }
        }
    }

    /// The outputs that have something to compare.
    pub fn compared(&self) -> Vec<String> {
        let has_results = |(name, own): &(&PathBuf, &Vec<u8>)| match self.unsteady_in(name) {
            None => !own.is_empty(),
            Some(it) => !it.is_whole && !it.steady_parts(&lines(own), &lines(own), None)[0].trim_ascii().is_empty(),
        };
        self.outputs.iter().filter(has_results).map(|(name, _)| title(name)).collect()
    }

    /// What is not compared, in words.
    pub fn left_out(&self) -> Vec<String> {
        let describe = |(name, own): (&PathBuf, &Vec<u8>)| {
            let (unsteady, title) = (self.unsteady_in(name)?, title(name));
            let Some(&first) = unsteady.lines.keys().next().filter(|_| !unsteady.is_whole) else {
                return unsteady.is_whole.then(|| format!("all of {title}"));
            };
            let example = String::from_iter(String::from_utf8_lossy(lines(own).get(first)?).trim().chars().take(80));
            Some(match unsteady.lines.len() {
                1 => format!("line {} of {title} ({example:?})", first + 1),
                count => format!("{count} lines of {title}, such as line {} ({example:?})", first + 1),
            })
        };
        self.outputs.iter().filter_map(describe).collect()
    }
}

impl Unsteady {
    fn learn(&mut self, own: &[&[u8]], runs: [&[&[u8]]; 2]) {
        if runs.iter().all(|run| run.len() == own.len()) {
            for number in (0..own.len()).filter(|&number| runs[0][number] != runs[1][number]) {
                let [own, first, second] = [own, runs[0], runs[1]].map(|run| words(run[number]));
                let is_telling = |at: &usize| {
                    let digits = own[*at].iter().skip_while(|byte| b"+-0.".contains(byte));
                    digits.filter(|byte| byte.is_ascii_digit()).count() >= TELLING_DIGITS
                };
                let kept = self.lines.entry(number).or_insert_with(|| (0..own.len()).filter(is_telling).collect());
                kept.retain(|&at| first.len() == own.len() && second.len() == own.len() && first[at] == second[at]);
            }
            return;
        }
        self.is_ragged = true;
        let changes = runs.iter().flat_map(|run| compare(own, run)).filter(|it| !matches!(it, DiffOp::Equal { .. }));
        self.lines.extend(changes.flat_map(|change| change.old_range()).map(|number| (number, BTreeSet::new())));
    }

    /// The two texts without what is unsteady. Their lines keep the numbers that they have in the first.
    fn steady_parts(&self, own: &[&[u8]], other: &[&[u8]], tolerance: Option<f64>) -> [Vec<u8>; 2] {
        let steady = |(number, line): (usize, &&[u8])| match self.lines.get(&number) {
            None => line.to_vec(),
            Some(_) if self.is_ragged => b"\n".into(),
            Some(kept) => {
                let words = words(line);
                [Vec::from_iter(kept.iter().filter_map(|&at| words.get(at).copied())).join(&b' '), b"\n".into()]
                    .concat()
            }
        };
        // The steady lines must come in their order, with any others between them.
        let mut rest = other.iter();
        let mut matching = |(number, line): (usize, &&[u8])| -> &[u8] {
            let agrees = |found: &&&[u8]| optitrust_measure::compare_outputs([line, found], tolerance).is_none();
            if self.lines.contains_key(&number) { b"" } else { rest.find(agrees).copied().unwrap_or(b"(missing)\n") }
        };
        let other = if self.is_ragged { own.iter().enumerate().map(&mut matching).collect() } else { other.to_vec() };
        [own, &other].map(|text| text.iter().enumerate().flat_map(steady).collect())
    }
}

fn title(name: &Path) -> String {
    name.strip_prefix(".").unwrap_or(name).display().to_string()
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) && String::from_utf8_lossy(bytes).matches('\u{fffd}').count() * 20 <= bytes.len()
}

fn words(line: &[u8]) -> Vec<&[u8]> {
    line.split(|byte| byte.is_ascii_whitespace() || b",;:=()[]".contains(byte))
        .filter(|word| !word.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str) -> Outputs {
        [(STANDARD_OUTPUT.into(), text.into())].into()
    }

    fn expecting(first: &str, second: &str) -> Expected {
        let mut expected = Expected::new(printed(first), None);
        expected.learn([&printed(first), &printed(second)]);
        expected
    }

    #[test]
    fn a_result_beside_a_timing_is_still_compared() {
        let expected = expecting("n 3\nsum 1.23456 in 0.51 s (0.0 idle)\n", "n 3\nsum 1.23456 in 0.48 s (0.0 idle)\n");
        assert_eq!(expected.difference(&printed("n 3\nsum 1.23456 in 0.1 s (0.1 idle)\n")), None);
        assert!(expected.difference(&printed("n 3\nsum 1.23457 in 0.1 s (0.0 idle)\n")).unwrap().contains("line 2"));
        assert!(expected.difference(&printed("n 3\n")).is_some());
    }

    #[test]
    fn a_tolerance_covers_real_numbers_alone() {
        let expected = Expected::new(printed("100000 steps, loss 2.50000\n"), Some(1e-4));
        assert_eq!(expected.difference(&printed("100000 steps, loss 2.50010\n")), None);
        for other in ["100000 steps, loss 2.50100\n", "100001 steps, loss 2.50000\n"] {
            assert!(expected.difference(&printed(other)).is_some());
        }
    }

    #[test]
    fn lines_that_come_with_time_may_be_fewer() {
        let expected = expecting("a\ntick 1\nb\n", "a\ntick 2\ntick 3\nb\n");
        assert_eq!(expected.difference(&printed("a\nb\n")), None);
        assert!(expected.difference(&printed("b\na\n")).is_some());
    }
}
