//! The particle study: its script is proved, and its output computes what the source does.

use crate::sandbox::{Ran, Sandbox};
use std::process::Command;

const DRIVER: &str = r#"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef void simulation(double *particles, int count, const double *field, int steps, double dt, double charge, double mass);
simulation naive, fast;

/* With `field_in_particles`, the field is the first particles' memory. */
static void compare(int count, int steps, double dt, double charge, double mass, int field_in_particles) {
  double field[24], *a = malloc(48 * count + 1), *b = malloc(48 * count + 1), largest = 0, error = 0;
  for (int k = 0; k < 24; k++) field[k] = 2 * drand48() - 1;
  for (int k = 0; k < 6 * count; k++) a[k] = b[k] = k % 6 < 3 ? drand48() : 2 * drand48() - 1;
  naive(a, count, field_in_particles ? a : field, steps, dt, charge, mass);
  fast(b, count, field_in_particles ? b : field, steps, dt, charge, mass);
  for (int k = 0; k < 6 * count; k++) {
    largest = fmax(largest, fabs(a[k]));
    if (!(fabs(a[k] - b[k]) <= error)) error = isnan(b[k]) ? INFINITY : fabs(a[k] - b[k]);
  }
  printf("%s ", !memcmp(a, b, 48 * count) ? "identical" : error <= 1e-12 * largest ? "close" : "WRONG");
  free(a);
  free(b);
}

int main(void) {
  compare(1003, 100, 0.001, 1, 1, 0);
  compare(37, 100, 0.001, -1.6, 9.1, 0);
  compare(37, 100, 0, 1, 1, 0);
  compare(37, 100, 0.001, 0, 1, 0);
  compare(37, 100, 1e-170, 1, 1, 0);
  compare(37, 100, 0.001, 1, 1, 1);
  compare(37, 0, 0.001, 1, 1, 0);
  compare(0, 100, 0.001, 1, 1, 0);
}
"#;

#[test]
fn the_script_is_proved_and_keeps_the_results() {
    let sandbox = Sandbox::with(&[
        ("naive.c", include_str!("../../examples/micropic/micropic.c")),
        ("micropic.star", include_str!("../../examples/micropic/micropic.star")),
        ("driver.c", DRIVER),
    ]);
    sandbox.run("replay micropic.star naive.c --no-trust -o fast.c").exits(0);
    let run = |command: &str| {
        Ran::from(Command::new("sh").args(["-c", command]).current_dir(sandbox.path("")).output().unwrap()).exits(0)
    };
    let cc = "cc -O1 -fopenmp -ffp-contract=off -fsanitize=address,undefined -fno-sanitize-recover";
    for name in ["naive", "fast"] {
        run(&format!("{cc} -Wall -Werror -Dsimulate={name} -c {name}.c"));
    }
    // Where a scale factor is zero or the arguments overlap, the original code runs.
    run(&format!("{cc} driver.c naive.o fast.o -lm && ./a.out")).prints("^close close (identical ){6}$");
}
