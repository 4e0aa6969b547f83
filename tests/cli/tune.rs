//! `--tune`. Which of two sound candidates wins is a timing, so it is asserted only where one of them sleeps.

use crate::sandbox::{Ran, Sandbox};
use optitrust_measure::{Checks, Data, Fate, Kernel, Setup, Tuning};
use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

const CODE: &str = "void f(int n, float *restrict a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i * n + j] = b[j * n + i];
}
";
const EXPLORE: &str = "explore s.txt in.c -o out.c --json --arg n=50 --cflags -O1";

fn sandbox() -> Sandbox {
    let sketch = "function f\nfor j by {4, 8} { for i { for j { ... } } }";
    Sandbox::with(&[("in.c", CODE), ("s.txt", sketch), ("launch", "echo \"$1\" >> log; exec \"$@\"")])
}

#[test]
fn drops_candidates_that_differ_crash_hang_or_do_not_compile() {
    let sandbox = sandbox();
    let build = optitrust_c::Build::standard().unwrap();
    let unit = optitrust_c::load(&sandbox.path("in.c"), &build).unwrap();
    let setup = Setup {
        kernel: Kernel::new(&unit, &[], "f").unwrap(),
        build,
        data: Data::Random(vec![("n".into(), "9".into())]),
        timeout: Duration::from_secs(60),
    };
    let faults = ["int usleep(unsigned); usleep(200000);", "n--;", "__builtin_abort();", "for (;;) {}", "?", ""];
    let candidates = faults.map(|fault| CODE.replace("{\n", &format!("{{ {fault}\n")).into_bytes());
    let (budget, cache) = (Duration::from_secs(300), sandbox.path(""));
    let tuning =
        Tuning { budget, checks: Checks::default(), launcher: vec![], launches: 1, cache, observer: &|_, _| () };
    let tuned = optitrust_measure::tune(&setup, &sandbox.path("in.c"), &candidates, &tuning).unwrap();
    for (fate, reason) in tuned.fates[1..].iter().zip(["differs", "crashes", "hangs", "does not compile"]) {
        assert!(matches!(fate, Fate::Dropped(given) if given.starts_with(reason)), "{reason}");
    }
    assert!(tuned.fates[0].time().is_some());
    assert_eq!(tuned.winner(), Some(5));
}

#[test]
fn launches_each_timing_then_resumes_from_the_cache_and_replays() {
    let sandbox = sandbox();
    let tune = |flags: &str| {
        let flags = format!("{EXPLORE} --tune 300 --launcher 'sh launch' --launches 2 --script s.star {flags}");
        sandbox.run(&flags).exits(0).json()["tuning"].clone()
    };
    let first = tune("");
    let (code, log) = (sandbox.read("out.c"), sandbox.read("log"));
    assert!(first["cached"] == 0 && first["candidates"][1]["seconds"].is_f64() && log.contains("program"), "{first}");
    assert_eq!(sandbox.run("replay s.star in.c").exits(0).stdout, code);

    let second = tune("");
    assert_eq!((&second["candidates"], &second["kept"]), (&first["candidates"], &first["kept"]));
    assert_eq!((sandbox.read("out.c"), sandbox.read("log")), (code, log));

    assert_eq!(tune("-DOTHER --arg n=51")["cached"], 0);
    for entry in fs::read_dir(sandbox.path("cache/timings-v1")).unwrap() {
        fs::write(entry.unwrap().path(), "12 x").unwrap();
    }
    assert_eq!(tune("")["cached"], 0);
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let sandbox = sandbox();
    // The launcher is tried once, times one candidate, and then waits as if in a queue.
    sandbox.write(
        "launch",
        "echo >> log; if [ $(wc -l < log) -gt 2 ]; then touch queued; exec sleep 600; fi; exec \"$@\"",
    );
    let mut command = sandbox.command(&format!("{EXPLORE} --tune 600 --launcher 'sh launch'"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !sandbox.path("queued").exists() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap().success());
    let report = Ran::from(child.wait_with_output().unwrap()).exits(0).says("interrupted; timed 1 of").json();
    assert_eq!(report["tuning"]["kept"], 1);
    assert_ne!(sandbox.read("out.c"), CODE);
}

#[test]
fn with_no_time_the_cost_model_decides() {
    sandbox().run(&format!("{EXPLORE} --tune 0")).exits(0).says("no time to measure");
}

#[test]
fn a_launcher_that_fails_is_unusable() {
    let sandbox = sandbox();
    sandbox.run(&format!("{EXPLORE} --tune 300 --launcher false")).exits(2).says("the launcher exits with status 1");
    sandbox.run(&format!("{EXPLORE} --tune 300 --launcher no-such-srun")).exits(2).says("cannot run `no-such-srun`");
    assert!(!sandbox.path("out.c").exists());
}
