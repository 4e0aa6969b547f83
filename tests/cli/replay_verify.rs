//! `replay --verify` and `--bench`.

use crate::sandbox::Sandbox;

const KERNEL: &str = "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[i] = t * t;
    a[i] += 1e-9;
  }
}
";

const MAIN: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void kernel(int n, double *a);
int main(int argc, char **argv) {
  double a[4] = {1, 2, 3, 4};
  kernel(4, a);
  printf("%.17f\n", a[argc > 1 ? atoi(argv[1]) : 0]);
  if (argc > 1) printf("process %d\n", (int)getpid());
}
"#;

const RIGHT: &str = "big_step('names')\nVariable.rename([cVarDef('t')], into='u')\n";
const WRONG: &str = "\
big_step('shortcuts')
Variable.rename([cFor('i')], into='j')
Instr.delete([cPlusEq()], trust='it is tiny')
Variable.rename([cFor('j')], into='k')
";

fn sandbox() -> Sandbox {
    let files = [("whole.c", &*format!("{KERNEL}{MAIN}")), ("wrong.star", &format!("{RIGHT}{WRONG}"))];
    Sandbox::with(&[files[0], files[1], ("kernel.c", KERNEL), ("main.c", MAIN), ("right.star", RIGHT)])
}

#[test]
fn the_first_step_that_changes_the_results_is_named() {
    let sandbox = sandbox();
    for input in ["whole.c --run-args 2", "kernel.c --driver main.c", "kernel.c --arg n=5"] {
        sandbox
            .run(&format!("replay wrong.star {input} --verify -o out.c"))
            .exits(1)
            .says(r#"the same after the big step "names""#)
            .says(r#"wrong.star:3:1: error: the big step "shortcuts" changes the results"#)
            .says(r"Instr.delete.*\n.*first differ after this step");
        assert!(!sandbox.path("out.c").exists());
    }
}

#[test]
fn a_tolerance_allows_small_changes_and_unsteady_lines_are_left_out() {
    let ran = sandbox().run("replay wrong.star whole.c --run-args 2 --verify --tolerance 1e-6 -o out.c --json");
    let ran = ran.exits(0).says("line 2 of the output changes from run to run");
    assert_eq!(ran.json()["verified"], serde_json::json!(["names", "shortcuts"]));
}

#[test]
fn a_program_that_prints_nothing_proves_nothing() {
    let sandbox = sandbox();
    sandbox.write("silent.c", format!("{KERNEL}int main(void) {{ return 0; }}"));
    sandbox.run("replay right.star silent.c --verify").exits(2).says("prints no results");
}

#[test]
fn the_trace_plots_a_speed_for_each_big_step() {
    let sandbox = sandbox();
    sandbox.run("replay right.star whole.c --bench --trace t.html").exits(0).says(r"1\.00x  The input\n.*x  names");
    assert!(sandbox.read("t.html").contains("Speed after each big step"));
}
