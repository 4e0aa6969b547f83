//! The particle-in-cell study: its physics, and that its script keeps the energies and the particles.

use crate::sandbox::{Ran, Sandbox};
use regex::Regex;
use std::process::Command;

const SCRIPT: &str = include_str!("../../examples/pic/pic.star");
const SANITIZED: &str = "-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover";

fn study() -> Sandbox {
    Sandbox::with(&[("naive.c", include_str!("../../examples/pic/pic.c")), ("pic.star", SCRIPT)])
}

fn shell(sandbox: &Sandbox, command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).current_dir(sandbox.path("")).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    Ran::from(output).exits(0);
    printed
}

fn compile(sandbox: &Sandbox, name: &str, flags: &str) {
    shell(sandbox, &format!("cc {flags} -fopenmp -Wall -Wextra -Werror {name}.c -o {name} -lm"));
}

/// The program itself fails if it loses a particle.
fn energies(sandbox: &Sandbox, command: &str) -> Vec<f64> {
    let printed = shell(sandbox, command);
    let (energies, speed) = printed.trim_end().rsplit_once('\n').unwrap();
    assert!(speed.ends_with("particles per second"), "{printed}");
    energies.lines().map(|line| line.parse().unwrap()).collect()
}

/// `settings` are the script's. Blocks of two cells let a small grid keep four threads busy.
fn assert_same_energies(settings: &str, tolerance: f64) -> Sandbox {
    let sandbox = study();
    sandbox.run(&format!("replay pic.star naive.c --set block=2 {settings} -o fast.c")).exits(0);
    compile(&sandbox, "naive", SANITIZED);
    compile(&sandbox, "fast", SANITIZED);
    // The least grid, whose field is zero; many chunks in a bag; empty bags; and a time step in which particles cross
    // several blocks, or the whole box.
    for arguments in ["2 3000 20", "4 20000 20", "8 300 20", "8 10000 20", "16 5000 4 1.9", "4 20000 4 1.9"] {
        let expected = energies(&sandbox, &format!("./naive {arguments}"));
        let largest = expected.iter().copied().fold(0.0, f64::max);
        assert!(largest > 1e-6 || arguments.starts_with("2 "), "{arguments}: {expected:?}");
        for threads in [1, 2, 4] {
            let command = format!("OMP_WAIT_POLICY=passive OMP_NUM_THREADS={threads} ./fast {arguments}");
            let found = energies(&sandbox, &command);
            let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * largest;
            assert!(
                found.len() == expected.len() && found.iter().zip(&expected).all(is_close),
                "{command}: {found:?} {expected:?}"
            );
        }
    }
    sandbox
}

#[test]
fn the_script_keeps_the_energies() {
    let output = assert_same_energies("", 1e-12).read("fast.c");
    assert!(output.contains("double itemsPosX[") && output.contains("collapse(3)"), "{output}");
}

#[test]
fn single_precision_keeps_them_roughly() {
    assert!(assert_same_energies("--set single=True", 1e-4).read("fast.c").contains("float itemsPosX["));
}

#[test]
fn four_calls_in_five_are_proved_and_the_manual_has_the_arguments_of_the_rest() {
    let calls = Regex::new(r"(?m)^ *[A-Z]\w+\.\w+\(").unwrap().find_iter(SCRIPT).count();
    assert!(5 * SCRIPT.matches("trust=").count() <= calls);
    for argument in Regex::new(r#"(?:trust=|any_order = )"([^"]+)""#).unwrap().captures_iter(SCRIPT) {
        assert!(include_str!("../../docs/pic.md").contains(&argument[1]), "{}", &argument[1]);
    }
}

#[test]
fn the_wave_is_damped_at_landaus_rate() {
    let sandbox = study();
    compile(&sandbox, "naive", "-O3");
    let energies = energies(&sandbox, "./naive 16 500000 28 0.2");
    let is_peak = |at: &usize| energies[*at] > energies[at - 1].max(energies[at + 1]);
    let peaks: Vec<usize> = (1..energies.len() - 1).filter(is_peak).collect();
    let [first, second] = peaks[..] else { panic!("{energies:?}") };
    // The energy has two peaks in each period of the field, and falls twice as fast.
    let time = (second - first) as f64 * 0.2;
    let (frequency, rate) = (std::f64::consts::PI / time, (energies[second] / energies[first]).ln() / time / 2.0);
    assert!((frequency / 1.4156 - 1.0).abs() < 0.1 && (rate / -0.1533 - 1.0).abs() < 0.1, "{frequency} {rate}");
}
