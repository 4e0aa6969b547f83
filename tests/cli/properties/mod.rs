//! Random kernels under random steps and sketches: whatever is accepted must give the same bits.
//! `docs/trust.md` says how to run a long campaign.

mod kernel;
mod trial;

use std::{collections::BTreeMap, env, ops::Range};
use trial::{Outcome, Trial};

/// Kernels that are linked into one program.
const BATCH: u64 = 20;

#[derive(Default)]
struct Tally {
    programs: usize,
    /// By the step's name.
    accepted: BTreeMap<String, usize>,
    /// Their seeds.
    failures: Vec<u64>,
}

impl Tally {
    fn total(&self) -> usize {
        self.accepted.values().sum()
    }

    /// Steps count only once their result has been run and compared.
    fn run(&mut self, seeds: Range<u64>) {
        let trials: Vec<_> = seeds.clone().map(Trial::random).collect();
        for ((trial, outcome), seed) in trials.iter().zip(trial::run_all(&trials)).zip(seeds) {
            match outcome {
                Outcome::Refused(why) => why.lines().take(1).for_each(|line| eprintln!("seed {seed}: {line}")),
                Outcome::Same(steps) => {
                    self.programs += 1;
                    steps.into_iter().for_each(|step| *self.accepted.entry(step).or_default() += 1);
                }
                Outcome::Failed(kind, details) => {
                    eprintln!("{}", trial.describe(kind, &details));
                    self.failures.push(seed);
                }
            }
        }
    }
}

#[test]
fn accepted_steps_and_sketches_keep_the_results() {
    let mut tally = Tally::default();
    tally.run(0..BATCH);
    tally.run(BATCH..2 * BATCH);
    assert_eq!(tally.failures, [0; 0]);
    assert!(tally.total() >= 60 && tally.accepted.len() >= 10, "too little is accepted: {:?}", tally.accepted);
}

#[test]
#[ignore = "takes many minutes"]
fn campaign() {
    let (first, wanted) = (setting("FIRST_SEED", 1000), setting("ACCEPTED", 20_000));
    let (mut tally, mut seed) = (Tally::default(), first);
    while (tally.total() as u64) < wanted && tally.failures.len() < 10 {
        tally.run(seed..seed + BATCH);
        seed += BATCH;
        eprintln!("seeds {first}..{seed}: {} accepted, in {} programs", tally.total(), tally.programs);
    }
    eprintln!("{:#?}", tally.accepted);
    assert_eq!(tally.failures, [0; 0]);
}

#[test]
#[ignore = "shrinks the failure of one SEED"]
fn reduce() {
    if let (trial, Outcome::Failed(kind, details)) = Trial::random(setting("SEED", 0)).reduced() {
        panic!("{}", trial.describe(kind, &details));
    }
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap())
}
