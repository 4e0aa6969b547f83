//! Chains in saved scripts, and the user's own rules.

use crate::sandbox::Sandbox;

const CODE: &str = "\
#include <math.h>
void kernel(int n, double *y, const double *x, double a, double b) {
  for (int i = 0; i < n; i++) y[i] = a * x[i] * x[i] + b * x[i] + sqrt(a) * sqrt(a);
}
";
const RULES: &str = "\u{feff}# Only for a >= 0.\r\nsqrt_square: double; sqrt(a) * sqrt(a) => a; relaxed\r\nunused: int; a - a => 0; always";

fn sandbox() -> Sandbox {
    let files = [("k.c", CODE), ("my.rules", RULES), ("simpl.star", "Arith.simpl([cFor('i')])")];
    let sandbox = Sandbox::with(&files);
    sandbox.write("horner.txt", "for i { y = (_ * x + _) * x + _; }");
    sandbox
}

#[test]
fn a_sketch_is_saved_as_a_chain_that_replays() {
    let sandbox = sandbox();
    sandbox.run("explore horner.txt k.c --fp relaxed -o found.c --script found.star --no-trust").exits(0);
    assert!(sandbox.read("found.star").contains("Rewrite.chain(["));
    sandbox.run("replay found.star k.c -o again.c --no-trust").exits(0);
    assert_eq!(sandbox.read("found.c"), sandbox.read("again.c"));

    sandbox.write("other.c", CODE.replace("+ b *", "- b *"));
    sandbox.run("replay found.star other.c").exits(1).says("does not turn");
}

#[test]
fn the_users_rules_are_embedded_listed_and_refused_without_trust() {
    let sandbox = sandbox();
    let run = "replay simpl.star k.c --fp relaxed --rules my.rules";
    sandbox.run(&format!("{run} -o found.c --script found.star")).exits(0).says("trusted.*sqrt_square");
    let script = sandbox.read("found.star");
    assert!(script.contains("sqrt(a) * sqrt(a) => a") && !script.contains("unused"), "{script}");
    assert!(!sandbox.read("found.c").contains("sqrt("));

    let report = sandbox.run("replay found.star k.c -o again.c --json").exits(0).json();
    assert!(report["trusted"][0]["argument"].as_str().unwrap().contains("sqrt_square"), "{report}");
    assert_eq!(sandbox.read("found.c"), sandbox.read("again.c"));

    sandbox.run("replay found.star k.c --no-trust").exits(1).says("--no-trust.*sqrt_square");
    sandbox.run(&format!("{run} --no-trust")).exits(1).says("--no-trust.*sqrt_square");
}

#[test]
fn a_search_lists_the_users_rules_too() {
    let sandbox = sandbox();
    sandbox.write("plain.txt", "for i { y = _ + a; }");
    let run = "explore plain.txt k.c --fp relaxed";
    sandbox.run(run).exits(1);
    sandbox.run(&format!("{run} --rules my.rules")).exits(0).says("trusted.*sqrt_square");
    sandbox.run(&format!("{run} --rules my.rules --no-trust")).exits(1).says("--no-trust");
}

#[test]
fn a_bad_rule_file_is_located() {
    let sandbox = sandbox();
    sandbox.write("bad.rules", "\nhalve: real; a / 2 => a * half; always\n");
    sandbox.run("replay simpl.star k.c --rules bad.rules").exits(2).says("bad.rules:2:1: .*`half`");
    sandbox.run("replay simpl.star k.c --rules none.rules").exits(2).says("none.rules");
}
