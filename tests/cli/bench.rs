//! `optitrust bench`. Times are only checked for their form.

use crate::sandbox::Sandbox;

/// It aborts if it is called again on the same data.
const FRESH: &str = "#include <stdlib.h>
    float mark[1];
    void f(int n, float *a) { if (a[0] == 9 || mark[0] == 9) abort(); for (int i = 0; i < n; i++) mark[0] = a[i] = 9; }";

#[test]
fn resets_the_data_and_gives_ratios_against_the_first_file() {
    let sandbox = Sandbox::with(&[("a.c", FRESH), ("b.c", FRESH)]);
    let report = sandbox.run("bench a.c b.c --arg n=100 --seconds 0 --json").exits(0).json();
    let number = |file: usize, field: &str| report["results"][file][field].as_f64().unwrap();
    assert_eq!((&report["call"], number(0, "speedup"), number(1, "rounds")), (&"n=100".into(), 1.0, 3.0));
    assert!((number(1, "speedup") * number(1, "median_seconds") / number(0, "median_seconds") - 1.0).abs() < 1e-6);
}

#[test]
fn chooses_a_size_that_fits_and_says_it() {
    let sandbox = Sandbox::with(&[("a.c", "float a[100]; void f(int n) { for (int i = 0; i < n; i++) a[i] *= 2; }")]);
    sandbox.run("bench a.c a.c --seconds 0").exits(0).prints(r"`f` with n=96\n.*\na.c .* 1.00x\na.c .*x\n");
}

#[test]
fn names_the_file_that_crashes() {
    let sandbox = Sandbox::with(&[("a.c", FRESH), ("b.c", &FRESH.replace("== 9 ||", "!= 9 ||"))]);
    sandbox.run("bench a.c b.c --arg n=5").exits(1).says(r"b.c crashes \(SIGABRT\)");
}

#[test]
fn times_the_calls_of_a_driver() {
    let driver = "int f(int); int main(void) { return f(1) + f(2) != 3; }";
    let sandbox = Sandbox::with(&[("a.c", "static int f(int x) { return x; }"), ("main.c", driver)]);
    sandbox.run("bench a.c a.c --driver main.c --seconds 0").exits(0).prints(r"the 2 call\(s\) of main.c");
}
