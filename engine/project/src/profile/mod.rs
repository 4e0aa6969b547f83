//! Where a run spends its time, and the sizes that its functions get.

mod sizes;
mod text;

pub use sizes::{Size, sizes_of, steering_in};
pub use text::{Probe, bodies, has_loop, has_probes, nests_of, with_probes};

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A probe costs this many readings of the clock, about.
const READINGS_PER_EVENT: f64 = 1.3;
const UNKNOWN: i64 = i64::MIN;

/// A function, or one of its nests: the function's number, and the nest's line or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Site {
    pub function: usize,
    pub line: usize,
}

impl Site {
    fn code(self) -> usize {
        self.function << 32 | self.line
    }

    fn of_code(code: i64) -> Self {
        Self { function: (code >> 32) as usize, line: (code & 0xffff_ffff) as usize }
    }
}

/// A site as one chain of calls reaches it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Node {
    pub site: Site,
    /// An earlier node.
    parent: Option<usize>,
    /// Less those of the nodes under it, and those for which its thread did not run.
    pub seconds: f64,
    idle_seconds: f64,
    pub calls: f64,
}

/// One call, which stands for `weight` of them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub function: usize,
    pub weight: f64,
    pub seconds: f64,
    pub values: Vec<Option<i64>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Profile {
    pub nodes: Vec<Node>,
    pub samples: Vec<Sample>,
    /// The seconds that the probes themselves took, which the nodes do not count.
    overhead: f64,
}

impl Profile {
    /// From what `probes.c` writes.
    pub fn read(text: &str) -> Self {
        let (mut profile, mut first, mut tick, mut event) = (Self::default(), 0, 0.0, 0.0);
        for (kind, rest) in text.lines().filter_map(|line| line.split_once(' ')) {
            match (kind, &Vec::from_iter(rest.split(' ').map_while(|word| word.parse::<i64>().ok()))[..]) {
                ("thread", &[ticks, nanoseconds, cost]) => {
                    (first, tick) = (profile.nodes.len(), 1e-9 * nanoseconds as f64 / ticks.max(1) as f64);
                    event = READINGS_PER_EVENT * cost as f64 * tick;
                }
                ("node", &[site, parent, ticks, idle, calls]) => {
                    let parent =
                        (parent as usize).checked_sub(1).map(|own| first + own).filter(|it| *it < profile.nodes.len());
                    let (site, calls) = (Site::of_code(site), calls as f64);
                    let idle_seconds = (1e-9 * idle as f64).min(ticks as f64 * tick).max(0.0);
                    profile.nodes.push(Node {
                        site,
                        parent,
                        seconds: ticks as f64 * tick - idle_seconds,
                        idle_seconds,
                        calls,
                    });
                    for node in [Some(profile.nodes.len() - 1), parent.filter(|_| site.line == 0)].into_iter().flatten()
                    {
                        let cost = (calls * event).min(0.9 * profile.nodes[node].seconds);
                        profile.nodes[node].seconds -= cost;
                        profile.overhead += cost;
                    }
                }
                ("sample", &[site, weight, ticks, ref values @ ..]) => profile.samples.push(Sample {
                    function: Site::of_code(site).function,
                    weight: weight as f64,
                    seconds: ticks as f64 * tick,
                    values: values.iter().map(|&value| (value != UNKNOWN).then_some(value)).collect(),
                }),
                _ => {}
            }
        }
        profile
    }

    /// Of a run that took `elapsed`, without the probes and the waiting. Threads may together take longer than the run.
    pub fn busy_seconds(&self, elapsed: f64) -> f64 {
        let idle: f64 = self.nodes.iter().map(|node| node.idle_seconds).sum();
        (elapsed - self.overhead - idle).max(self.nodes.iter().map(|node| node.seconds).sum())
    }

    /// The node's function, and then those that it is called from.
    pub fn stack<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| Some(&self.nodes[node.parent?])).map(|node| node.site.function)
    }

    /// Those of these functions and of all that they call.
    pub fn nodes_under(&self, functions: &BTreeSet<usize>) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| self.stack(node).any(|function| functions.contains(&function)))
    }

    pub fn seconds_under(&self, functions: &BTreeSet<usize>) -> f64 {
        self.nodes_under(functions).map(|node| node.seconds).sum()
    }

    /// With the time spent waiting.
    pub fn elapsed_under(&self, functions: &BTreeSet<usize>) -> f64 {
        self.nodes_under(functions).map(|node| node.seconds + node.idle_seconds).sum()
    }

    pub fn nodes_of(&self, function: usize) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(move |node| node.site.function == function)
    }

    /// The seconds of each nest of a function by its line, less those of the functions that it calls.
    pub fn nests_in(&self, function: usize) -> BTreeMap<usize, f64> {
        let mut nests = BTreeMap::new();
        self.nodes_of(function).for_each(|node| *nests.entry(node.site.line).or_default() += node.seconds);
        nests
    }
}
