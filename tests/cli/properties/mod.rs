//! Random kernels under random steps, sketches and `optimize`: whatever is accepted must give the same bits, and no new
//! warning. `docs/trust.md` says how to run a long campaign.

mod batch;
mod build;
mod kernel;
mod probes;
mod sketches;
mod tally;
mod trial;
mod warnings;

use batch::Batch;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::{
    collections::BTreeMap,
    env, slice,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
};
use tally::Tally;
use trial::{BATCH, Outcome, Trial};

fn trials_of(batch: u64) -> Vec<Trial> {
    (batch * BATCH..(batch + 1) * BATCH).map(Trial::random).collect()
}

#[test]
fn accepted_transformations_keep_the_results() {
    let mut tally = Tally::default();
    // Ten in a row hold each kind of request, and the second batch is clang's.
    for trials in (0..2).map(trials_of) {
        tally.add(&trials[..10], &Batch::run(&trials[..10]));
    }
    assert_eq!(tally.failures, BTreeMap::new());
    assert!(tally.proved >= 3, "the prover covers too little: {tally}");
    assert!(tally.accepted >= 100 && tally.by_kind.len() >= 20 && tally.by_feature.len() >= 12, "too little: {tally}");
}

#[test]
#[ignore = "takes many minutes"]
fn campaign() {
    let (next, wanted) = (AtomicU64::new(setting("FIRST_SEED", 1000) / BATCH), setting("ACCEPTED", 50_000));
    let (tally, is_interrupted) = (Mutex::new(Tally::default()), catch_interrupts());
    let work = || {
        while (tally.lock().unwrap().accepted as u64) < wanted {
            let trials = trials_of(next.fetch_add(1, Relaxed));
            let batch = Batch::run(&trials);
            // The signal also reached the compilers, so these outcomes mean nothing.
            if is_interrupted.load(Relaxed) {
                return;
            }
            let mut tally = tally.lock().unwrap();
            tally.add(&trials, &batch);
            eprintln!("seeds from {}: {} in all", trials[0].kernel.seed, tally.accepted);
        }
    };
    let jobs = setting("JOBS", thread::available_parallelism().unwrap().get() as u64);
    let panics = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().filter_map(|worker| worker.join().err()).count()
    });
    let tally = tally.into_inner().unwrap();
    eprintln!("{tally}");
    assert!(tally.failures.is_empty() && panics == 0 && !is_interrupted.load(Relaxed));
}

/// Drops moves and statements for as long as the same kind of failure remains.
#[test]
#[ignore = "shrinks the failure of one SEED"]
fn reduce() {
    let is_interrupted = catch_interrupts();
    let fails = |trial: &Trial, wanted: Option<&str>| {
        let batch = Batch::run(slice::from_ref(trial));
        assert!(!is_interrupted.load(Relaxed), "interrupted");
        let Outcome::Failed(failure) = &batch.outcomes[0] else { return None };
        wanted.is_none_or(|kind| kind == failure.kind).then(|| {
            tally::save(trial, &batch, failure);
            failure.kind.clone()
        })
    };
    let (mut trial, mut position) = (Trial::random(setting("SEED", 0)), 0);
    let Some(kind) = fails(&trial, None) else { return };
    while let Some(smaller) = trial.smaller().into_iter().nth(position) {
        match fails(&smaller, Some(&kind)) {
            Some(_) => trial = smaller,
            None => position += 1,
        }
    }
    panic!("{kind}:\n{}", trial.kernel.to_c());
}

/// The process then ends by returning, which removes its temporary folders.
fn catch_interrupts() -> Arc<AtomicBool> {
    let is_interrupted = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_interrupted)).unwrap();
    }
    is_interrupted
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap())
}
