//! One kernel, and the random request that `optitrust` gets for it.

use super::{
    build::Build,
    kernel::{Kernel, Start, pick},
    sketches,
};
use crate::sandbox::{Ran, Sandbox};
use fastrand::Rng;
use std::{env, process::Command};

/// Consecutive seeds that share a build, and are linked into one program.
pub const BATCH: u64 = 20;
/// The lengths of chains.
const MOVES: [usize; 8] = [6, 40, 80, 80, 80, 80, 80, 80];
const FORMS: usize = 40;
const MARKS: usize = 4;
const SKETCHES: usize = 4;
/// For one request. Long chains of steps can leave bounds that take minutes to analyse.
const CPU_SECONDS: u32 = if cfg!(debug_assertions) { 15 } else { 3 };
const OUT_OF_TIME: i32 = 128 + signal_hook::consts::SIGXCPU;

#[derive(Clone)]
enum Request {
    /// Lines that call the functions of `moves.star`.
    Script(Vec<String>),
    Optimize,
}

#[derive(Clone)]
pub struct Trial {
    pub kernel: Kernel,
    pub build: Build,
    vector_bytes: usize,
    request: Request,
}

pub enum Outcome {
    /// Nothing counts, for this reason.
    Uncounted(&'static str),
    Accepted {
        /// The names of those that changed the code.
        steps: Vec<String>,
        /// By the check that every output gets.
        is_proved: bool,
    },
    Failed(Failure),
}

pub struct Failure {
    pub kind: String,
    pub details: String,
}

impl Failure {
    pub fn new(kind: impl Into<String>, details: impl Into<String>) -> Self {
        Self { kind: kind.into(), details: details.into() }
    }
}

impl Trial {
    pub fn random(seed: u64) -> Self {
        let (mut random, build) = (Rng::with_seed(seed), Build::random(seed / BATCH));
        let is_optimized = seed % 10 == 2;
        let start = match () {
            () if seed % 10 == 7 || seed % 40 == 12 => Start::Idiom,
            () if is_optimized || random.u8(..6) == 0 => Start::Classic,
            () => Start::Any,
        };
        let kernel = Kernel::random(seed, &build, start, &mut random);
        let request = match seed % 10 {
            _ if is_optimized => Request::Optimize,
            5 => Request::Script(
                (0..SKETCHES).map(|_| format!("sketch({:?})", sketches::random(&kernel, &mut random))).collect(),
            ),
            _ => {
                // With few moves, the marks meet the loops as they were written.
                let (forms, chains) = if start == Start::Idiom { (FORMS, &MOVES[..2]) } else { (0, &MOVES[..]) };
                let kinds =
                    [vec!["form"; forms], vec!["move"; pick(&mut random, chains)], vec!["mark"; MARKS]].concat();
                let mut moves: Vec<_> = kinds.iter().map(|kind| format!("{kind}({})", random.u32(..1 << 30))).collect();
                // Marks that come early make the last pass refuse most scripts, so few get them.
                if seed % 16 == 1 {
                    random.shuffle(&mut moves);
                }
                Request::Script(moves)
            }
        };
        Self { kernel, build, vector_bytes: pick(&mut random, &[0, 16, 32]), request }
    }

    /// The name of one of its files: `before.c`, `after.c`, `moves.star`, or `saved.star` for the accepted steps.
    pub fn file(&self, name: &str) -> String {
        format!("{}-{name}", self.kernel.seed)
    }

    /// For `optitrust`, as a shell takes them.
    pub fn arguments(&self) -> String {
        let [moves, before, after, saved] =
            ["moves.star", "before.c", "after.c", "saved.star"].map(|name| self.file(name));
        let command = match self.request {
            Request::Script(_) => format!("replay {moves}"),
            Request::Optimize => {
                format!("optimize --function kernel{} --cores 3 --caches 32K,1M,32M", self.kernel.seed)
            }
        };
        let (Build { compiler, level, .. }, cflags, bytes) = (&self.build, self.build.cflags(), self.vector_bytes);
        format!(
            "{command} {before} -o {after} --script {saved} -j1 --vector-bytes {bytes} --cc {compiler} --cflags '{level} {cflags}'"
        )
    }

    pub fn transform(&self, sandbox: &Sandbox) -> Outcome {
        let before = self.kernel.to_c();
        sandbox.write(&self.file("before.c"), &before);
        if let Request::Script(moves) = &self.request {
            let head = format!("KERNEL = cFunDef(\"kernel{}\")\n{}", self.kernel.seed, include_str!("moves.star"));
            sandbox.write(&self.file("moves.star"), head + &moves.join("\n"));
        }
        let binary = env::var("OPTITRUST").unwrap_or(env!("CARGO_BIN_EXE_optitrust").into());
        let limited = format!("ulimit -c 0; ulimit -S -t {CPU_SECONDS}; \"$@\"; exit $?");
        let ran = execute(sandbox, Command::new("sh").args(["-c", &limited, "sh", &binary]), &self.arguments());
        let failed = |kind| Outcome::Failed(Failure::new(kind, &ran.stderr));
        let accepted =
            |steps| Outcome::Accepted { steps, is_proved: !ran.stderr.contains("by the check of the output") };
        match ran.status {
            _ if ran.stderr.contains("panicked at") => failed("panic"),
            _ if ran.stderr.contains("internal error") => failed("the prover refutes it"),
            _ if ran.stderr.contains("the rewritten code would not compile") => failed("invalid C"),
            Some(0) if sandbox.read(&self.file("after.c")) == before => Outcome::Uncounted("nothing changed"),
            Some(0) if matches!(self.request, Request::Optimize) => accepted(vec!["optimize".into()]),
            Some(0) => {
                let steps = ran.stderr.lines().filter_map(|line| line.split_once("accepted: "));
                accepted(steps.map(|line| line.1.into()).collect())
            }
            Some(OUT_OF_TIME) => Outcome::Uncounted("out of time"),
            Some(1) => Outcome::Uncounted("refused as a whole"),
            // A target or a size that the step does not take ends the script, which `attempt` cannot prevent.
            Some(2) if ran.stderr.contains("called from here") => Outcome::Uncounted("a step was misused"),
            _ => failed("no answer"),
        }
    }

    /// This trial without one move or one statement, in every way.
    pub fn smaller(&self) -> Vec<Self> {
        let moves = if let Request::Script(moves) = &self.request { &moves[..] } else { &[] };
        let without = |position: usize| Request::Script([&moves[..position], &moves[position + 1..]].concat());
        let fewer_moves = (0..moves.len()).rev().map(|position| Self { request: without(position), ..self.clone() });
        fewer_moves.chain(self.kernel.smaller().map(|kernel| Self { kernel, ..self.clone() })).collect()
    }
}

/// Also its temporary files go in the sandbox, where they cannot outlast it.
pub fn execute(sandbox: &Sandbox, command: &mut Command, arguments: &str) -> Ran {
    command.args(shlex::split(arguments).unwrap()).current_dir(sandbox.path("")).env("TMPDIR", sandbox.path(""));
    command.env("LC_ALL", "C").output().unwrap().into()
}
