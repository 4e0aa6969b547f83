//! One kernel and its random moves: running them, comparing the results, and reducing a failure.

use super::kernel::Kernel;
use crate::sandbox::{Ran, Sandbox};
use fastrand::Rng;
use std::{env, process::Command};

const MOVES: usize = 44;
const MARKS: usize = 4;
const SKETCHES: usize = 4;
const CFLAGS: &str = "-O0 -w -pipe -fopenmp -ffp-contract=off -fsanitize=address,undefined -fno-sanitize-recover=all";

#[derive(Clone)]
pub struct Trial {
    kernel: Kernel,
    vector_bytes: usize,
    /// Lines of the script, which call the functions of `moves.star`.
    moves: Vec<String>,
}

pub enum Outcome {
    /// With the message, if it was the last pass that refused.
    Refused(String),
    /// With the names of the accepted steps.
    Same(Vec<String>),
    /// The kind of failure, and the details.
    Failed(&'static str, String),
}

impl Trial {
    pub fn random(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let kernel = Kernel::random(seed, &mut random);
        let mut moves: Vec<_> = match seed.is_multiple_of(5) {
            true => (0..SKETCHES).map(|_| format!("sketch({:?})", kernel.random_sketch(&mut random))).collect(),
            false => [&["move"; MOVES][..], &["mark"; MARKS]]
                .concat()
                .iter()
                .map(|kind| format!("{kind}({})", random.u32(..1 << 30)))
                .collect(),
        };
        // Marks that come early make the last pass refuse most scripts, so few get them.
        if seed % 16 == 1 {
            random.shuffle(&mut moves);
        }
        Self { kernel, vector_bytes: [0, 16, 32][random.usize(..3)], moves }
    }

    /// Leaves the result in `after{seed}.c`, and the accepted steps in `saved{seed}.star`.
    fn transform(&self, sandbox: &Sandbox) -> Outcome {
        let seed = self.kernel.seed;
        let script =
            format!("KERNEL = cFunDef(\"kernel{seed}\")\n{}\n{}", include_str!("moves.star"), self.moves.join("\n"));
        sandbox.write(&format!("moves{seed}.star"), script);
        sandbox.write(&format!("before{seed}.c"), self.kernel.to_c());
        let binary = env::var("OPTITRUST").unwrap_or(env!("CARGO_BIN_EXE_optitrust").into());
        let arguments = format!(
            "replay moves{seed}.star before{seed}.c -o after{seed}.c --script saved{seed}.star --jobs 1 --vector-bytes {}",
            self.vector_bytes
        );
        let ran = execute(sandbox, Command::new("timeout").args(["300", &binary]), &arguments);
        let steps: Vec<_> =
            ran.stderr.lines().filter_map(|line| line.split_once("accepted: ")).map(|line| line.1.into()).collect();
        match ran.status {
            _ if ran.stderr.contains("panicked at") => Outcome::Failed("panic", ran.stderr),
            Some(0) if !steps.is_empty() => Outcome::Same(steps),
            Some(0) => Outcome::Refused(String::new()),
            _ if ran.stderr.contains("the rewritten code would not compile") => {
                Outcome::Failed("invalid C", ran.stderr)
            }
            Some(1) => Outcome::Refused(ran.stderr.lines().filter(|line| line.contains("error:")).collect()),
            _ => Outcome::Failed("no answer", ran.stderr),
        }
    }

    /// Drops moves and statements for as long as the same kind of failure remains.
    pub fn reduced(mut self) -> (Self, Outcome) {
        let mut outcome = run_all(std::slice::from_ref(&self)).remove(0);
        let mut position = 0;
        while let Some(smaller) = self.smaller().into_iter().nth(position) {
            match (run_all(std::slice::from_ref(&smaller)).remove(0), &outcome) {
                (new @ Outcome::Failed(kind, _), Outcome::Failed(wanted, _)) if kind == *wanted => {
                    (self, outcome) = (smaller, new)
                }
                _ => position += 1,
            }
        }
        (self, outcome)
    }

    pub fn describe(&self, kind: &str, details: &str) -> String {
        format!("=== seed {}: {kind}\n{}\n{}{details}", self.kernel.seed, self.moves.join("\n"), self.kernel.to_c())
    }

    fn smaller(&self) -> Vec<Self> {
        let without = |position: usize| [&self.moves[..position], &self.moves[position + 1..]].concat();
        let fewer_moves = (0..self.moves.len()).map(|position| Self { moves: without(position), ..self.clone() });
        fewer_moves.chain(self.kernel.smaller().into_iter().map(|kernel| Self { kernel, ..self.clone() })).collect()
    }
}

pub fn run_all(trials: &[Trial]) -> Vec<Outcome> {
    let sandbox = Sandbox::with(&[("compare.c", include_str!("compare.c"))]);
    let gcc = |arguments: &str| execute(&sandbox, Command::new("gcc").args(CFLAGS.split(' ')), arguments);
    let failed = |kind, seed: u64, why: &str| {
        let (script, after) = (sandbox.read(&format!("saved{seed}.star")), sandbox.read(&format!("after{seed}.c")));
        Outcome::Failed(kind, format!("{script}{after}{}", why.lines().take(8).collect::<Vec<_>>().join("\n")))
    };
    let (mut outcomes, mut befores, mut pairs, mut objects) = (vec![], String::new(), String::new(), String::new());
    for trial in trials {
        let (seed, mut outcome) = (trial.kernel.seed, trial.transform(&sandbox));
        if let Outcome::Same(_) = outcome {
            // Unoptimised, a `simd` loop runs in order, so its lanes are made threads, which `compare.c` runs backwards.
            let after = sandbox.read(&format!("after{seed}.c"));
            let is_backwards = seed % 2 == 1;
            sandbox.write(
                "after.c",
                if is_backwards {
                    after.replace("for simd", "for").replace("omp simd", "omp parallel for")
                } else {
                    after
                },
            );
            let compiled = gcc(&format!("-c -Dkernel{seed}=after{seed} after.c -o after{seed}.o"));
            if compiled.status == Some(0) {
                befores += &trial.kernel.to_c();
                pairs += &format!("PAIR({seed}, {})\n", u8::from(is_backwards));
                objects += &format!(" after{seed}.o");
            } else {
                outcome = failed("does not compile", seed, &compiled.stderr);
            }
        }
        outcomes.push(outcome);
    }
    if pairs.is_empty() {
        return outcomes;
    }
    sandbox.write("before.c", befores);
    sandbox.write("pairs.h", pairs);
    gcc(&format!("compare.c before.c{objects} -lm -o compare -Wl,--wrap=GOMP_parallel,--wrap=omp_get_thread_num,--wrap=omp_get_num_threads")).exits(0);
    let mut compare = Command::new(sandbox.path("compare"));
    compare.env("OMP_NUM_THREADS", "3").env("OMP_WAIT_POLICY", "passive");
    // A loose bound on a buffer costs nothing outside the sanitizer, which would fill its shadow.
    compare.env("ASAN_OPTIONS", "detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=256");
    let compared = execute(&sandbox, &mut compare, "").exits(0);
    for (trial, outcome) in trials.iter().zip(&mut outcomes) {
        if compared.stdout.lines().any(|line| line == trial.kernel.seed.to_string()) {
            *outcome = failed("miscompile", trial.kernel.seed, &compared.stderr);
        }
    }
    outcomes
}

fn execute(sandbox: &Sandbox, command: &mut Command, arguments: &str) -> Ran {
    command.args(arguments.split_whitespace()).current_dir(sandbox.path("")).output().unwrap().into()
}
