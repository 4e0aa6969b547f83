//! `optimize` on several functions, its patch and its account.

use crate::sandbox::Sandbox;

const CODE: &str = "\
static void columns(int n, float *out, const float *in) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) out[i * n + j] += in[i * n + j];
}
static float grid[512][512];
void fixed(void) {
  for (int j = 0; j < 512; j++)
    for (int i = 0; i < 512; i++) grid[i][j] += i;
}
float total(int n, const float *a) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
void steps(int n, float *out, const float *in) {
  for (int t = 0; t < 3; t++) columns(n, out, in);
}";
const BUILD: &str = "--cflags '-O3 -ffp-contract=off'";

#[test]
fn every_function_is_treated_once_and_accounted_for() {
    let sandbox = Sandbox::with(&[("in.c", CODE)]);
    let ran = sandbox.run(&format!("optimize in.c {BUILD} -o out.c --script s.star --json")).exits(0);
    let ran = ran.says("columns\n  done: .*reordered loops").says("fixed\n  done: ");
    let ran = ran.says(r"total\n  stays: .*`sum`.*\n  at: in.c:12: .*\n  unlock: `--fp relaxed`: [0-9.]+x estimated");
    assert_eq!(ran.json()["functions"].as_array().unwrap().len(), 4);
    assert!(sandbox.read("out.c").ends_with("t++) columns(n, out, in);\n}"));
    assert_eq!(sandbox.run(&format!("replay s.star in.c {BUILD}")).exits(0).stdout, sandbox.read("out.c"));
    let again = sandbox.run(&format!("optimize out.c {BUILD}")).exits(0).says("the input is unchanged");
    assert_eq!(again.stdout, sandbox.read("out.c"));
}

#[test]
fn code_that_needs_no_guard_is_not_rewritten_again() {
    let code = "float a[200][200];\nvoid eliminate(void) {
      for (int k = 0; k < 200; k++)
        for (int i = k + 1; i < 200; i++)
          for (int j = k + 1; j < 200; j++) a[i][j] -= a[i][k] * a[k][j];\n}\n";
    let sandbox = Sandbox::with(&[("in.c", code), ("s.txt", "for k { for i { simd for j { ... } } }")]);
    sandbox.run(&format!("explore s.txt in.c {BUILD} -o out.c")).exits(0);
    let again = sandbox.run(&format!("optimize out.c {BUILD}")).exits(0).says("stays: it is rewritten already");
    assert_eq!(again.stdout, sandbox.read("out.c"));
}

#[test]
fn a_patch_has_the_named_functions_and_applies_whatever_the_name_and_the_line_ends() {
    let (name, code) = ("a b/\"é\".c", CODE.replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[(name, &code)]);
    let command = format!("optimize '{name}' {BUILD} --function fixed --function total --patch p");
    assert_eq!(sandbox.run(&command).exits(0).stdout, "");
    assert_eq!(sandbox.read(name), code);
    sandbox.run(&format!("{command} -o out.c")).exits(0);
    sandbox.shell("patch -p1 < p").exits(0);
    let patched = sandbox.read(name);
    assert!(patched == sandbox.read("out.c") && patched != code && patched.starts_with(&code[..150]), "{patched}");
}

#[test]
fn wrong_requests_are_unusable() {
    let sandbox = Sandbox::with(&[("in.c", CODE), ("inner/keep", "")]);
    sandbox.run("optimize in.c --function total --function missing").exits(2).says("no function `missing`");
    sandbox.run("optimize in.c --function total --function fixed --top 2").exits(2).says("take one function");
    sandbox.run("optimize in.c --patch in.c").exits(2).says("it is also the input");
    sandbox.shell("cd inner; optitrust optimize ../in.c --patch p").exits(2).says("outside the current folder");
}

#[test]
fn an_explanation_starts_with_a_summary_and_spells_every_cell() {
    let code = "int next(int);\nvoid f(int n, int w, float *a) {
      for (int i = 0; i < n; i++) { int r = next(i), c = next(r); a[r * c] = 0; }
      for (int j = 0; j < w; j++) a[j] = 1;\n}";
    let ran = Sandbox::with(&[("in.c", code)]).run("check in.c --explain").exits(0);
    let ran = ran.prints(r"^f: .*\n  summary: 2 loops; independent: `j` \(line 4\); in order: `i` \(line 3\)\n");
    assert!(!ran.prints(r"writes a\[r \* c\]").stdout.contains('?'));
}
