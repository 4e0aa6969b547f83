//! Transforming trials that share a build, and comparing each with its source in two programs.

use super::{
    build::Build,
    probes,
    trial::{Failure, Outcome, Trial, execute},
    warnings,
};
use crate::sandbox::{Ran, Sandbox};
use std::process::Command;

const SUPPORT: [(&str, &str); 4] = [
    ("compare.c", include_str!("compare.c")),
    ("compare.h", include_str!("compare.h")),
    ("shape.h", include_str!("shape.h")),
    ("backwards.c", include_str!("backwards.c")),
];
const SANITIZERS: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all";
const BACKWARDS: &str = "backwards.c -Wl,--wrap=GOMP_parallel,--wrap=omp_in_parallel \
                         -Wl,--wrap=omp_get_thread_num,--wrap=omp_get_num_threads";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// By gcc, unoptimised, with the probes.
    Sanitized,
    /// The output as it is, by the compiler and with the flags that `optitrust` was told of.
    Optimized,
}

pub struct Batch<'a> {
    pub sandbox: Sandbox,
    trials: &'a [Trial],
    pub outcomes: Vec<Outcome>,
}

impl<'a> Batch<'a> {
    pub fn run(trials: &'a [Trial]) -> Self {
        let sandbox = Sandbox::with(&SUPPORT);
        let outcomes = trials.iter().map(|trial| trial.transform(&sandbox)).collect();
        let mut batch = Self { sandbox, trials, outcomes };
        // A wrong result matters more than a warning, so a trial that has a warning still runs.
        let mut warnings = batch.compare(Mode::Sanitized);
        warnings.extend(batch.compare(Mode::Optimized));
        for (position, failure) in warnings {
            if !matches!(batch.outcomes[position], Outcome::Failed(_)) {
                batch.outcomes[position] = Outcome::Failed(failure);
            }
        }
        batch
    }

    /// Returns the new warnings, by the trial's position.
    fn compare(&mut self, mode: Mode) -> Vec<(usize, Failure)> {
        let (mut compiled, mut pairs) = (vec![], vec![]);
        for (position, trial) in self.trials.iter().enumerate() {
            if matches!(self.outcomes[position], Outcome::Accepted { .. }) {
                match self.compile_output(trial, mode) {
                    Ok((messages, is_backwards)) => {
                        compiled.push((position, messages));
                        pairs.push((trial, is_backwards));
                    }
                    Err(outcome) => self.outcomes[position] = outcome,
                }
            }
        }
        if pairs.is_empty() {
            return vec![];
        }
        let (source_messages, verdicts) = self.link_and_run(&pairs, mode);
        let mut warnings = vec![];
        for (position, messages) in compiled {
            let trial = &self.trials[position];
            warnings
                .extend(self.new_warning(trial, mode, &messages, &source_messages).map(|failure| (position, failure)));
            if let Err(outcome) = self.verdict(trial, &verdicts) {
                self.outcomes[position] = outcome;
            }
        }
        warnings
    }

    /// Returns the compiler's messages, and whether the threads are to run backwards.
    fn compile_output(&self, trial: &Trial, mode: Mode) -> Result<(String, bool), Outcome> {
        let (seed, name) = (trial.kernel.seed, trial.file("after.c"));
        let mut output = self.sandbox.read(&name);
        let is_backwards = mode == Mode::Sanitized && trial.build.has("-fopenmp") && probes::can_run_backwards(&output);
        if mode == Mode::Sanitized {
            output = probes::with_fallbacks_marked(&trial.kernel.to_c(), &output)
                .ok_or(Outcome::Uncounted("the fallback was not recognised"))?;
        }
        if is_backwards && !output.contains("#define parallel") {
            output = probes::with_lanes_as_threads(&output);
        }
        self.sandbox.write("after.c", format!("#line 1 \"{name}\"\n{output}"));
        let compiled = self.compile(mode, true, &format!("-c -Dkernel{seed}=after{seed} after.c -o {seed}.o"));
        match compiled.status {
            Some(0) => Ok((compiled.stderr, is_backwards)),
            _ => Err(Outcome::Failed(Failure::new("does not compile", compiled.stderr))),
        }
    }

    /// Returns the compiler's messages about the sources, and what `compare.c` prints.
    fn link_and_run(&self, pairs: &[(&Trial, bool)], mode: Mode) -> (String, String) {
        let (mut sources, mut table, mut objects) = (String::new(), String::new(), String::new());
        for &(trial, is_backwards) in pairs {
            let (seed, arrays, is_backwards) =
                (trial.kernel.seed, trial.kernel.arrays(&trial.build), u8::from(is_backwards));
            sources += &format!(
                "#include \"{}\"\n#undef parallel\n#undef simd\nkernel after{seed};\n",
                trial.file("before.c")
            );
            table += &format!("{{\"{seed}\", (kernel *)kernel{seed}, after{seed}, {arrays}, {is_backwards}}},\n");
            objects += &format!(" {seed}.o");
        }
        let pairs = format!("#include \"compare.h\"\n{sources}const struct pair pairs[] = {{\n{table}{{0}}}};\n");
        self.sandbox.write("before.c", pairs);
        let messages = self.compile(mode, false, "-c before.c").exits(0).stderr;
        let wrappers = if mode == Mode::Sanitized && self.build().has("-fopenmp") { BACKWARDS } else { "" };
        self.compile(mode, false, "-w -O1 -fno-sanitize=all -c compare.c").exits(0);
        self.compile(mode, false, &format!("-w compare.o before.o{objects} {wrappers} -lm -o compare")).exits(0);
        let mut compare = Command::new(self.sandbox.path("compare"));
        compare.env("OMP_NUM_THREADS", "3").env("OMP_WAIT_POLICY", "passive").env("KMP_AFFINITY", "disabled");
        // A loose bound on a buffer costs nothing outside the sanitizer, which would fill its shadow.
        compare
            .env("ASAN_OPTIONS", "detect_leaks=0:handle_segv=0:allocator_may_return_null=1:max_allocation_size_mb=256");
        (messages, execute(&self.sandbox, &mut compare, "").exits(0).stdout)
    }

    fn verdict(&self, trial: &Trial, verdicts: &str) -> Result<(), Outcome> {
        let seed = trial.kernel.seed;
        let is = |verdict: &str| verdicts.lines().any(|line| line == format!("{seed} {verdict}"));
        let failed = |kind| Err(Outcome::Failed(Failure::new(kind, self.sandbox.read(&format!("{seed}.log")))));
        match () {
            _ if !is("defined") => failed("the source is undefined"),
            _ if is("slow") => Err(Outcome::Uncounted("too slow at the ends of `int`")),
            _ if !is("same") => failed("miscompile"),
            _ if !is("reached") => Err(Outcome::Uncounted("only the fallback ran")),
            _ => Ok(()),
        }
    }

    fn new_warning(&self, trial: &Trial, mode: Mode, messages: &str, source_messages: &str) -> Option<Failure> {
        let source = trial.file("before.c");
        let mut new = &warnings::kinds(messages, &trial.file("after.c"))
            - &warnings::kinds(&source_messages.replace("./", ""), &source);
        // The sources were compiled unoptimised, which is quicker and gives most warnings.
        if !new.is_empty() && mode == Mode::Optimized {
            new = &new - &warnings::kinds(&self.compile(mode, true, &format!("-S {source} -o -")).stderr, &source);
        }
        new.first().map(|kind| Failure::new(format!("new warning {kind}"), messages))
    }

    fn compile(&self, mode: Mode, may_optimize: bool, arguments: &str) -> Ran {
        let build = self.build();
        let (compiler, flags) = match mode {
            Mode::Sanitized => ("gcc", SANITIZERS),
            Mode::Optimized => (build.compiler, if may_optimize { build.level } else { "" }),
        };
        // The linker cannot relax every access to a thread-local that gcc emits.
        let arguments = format!(
            "-pipe -ftls-model=local-exec -Wall -Wextra -DOPTITRUST_ANY_SIZE {flags} {} {arguments}",
            build.cflags()
        );
        execute(&self.sandbox, &mut Command::new(compiler), &arguments)
    }

    fn build(&self) -> &Build {
        &self.trials[0].build
    }
}
