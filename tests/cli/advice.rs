//! Every help line is one that works.

use crate::sandbox::Sandbox;

fn refusal(code: &str, command: &str) -> String {
    let files = [("in.c", code), ("s.txt", "parallel for i { ... }"), ("s.star", "Omp.parallel_for([cFor('i')])")];
    Sandbox::with(&files).run(command).exits(1).stderr
}

const COMMANDS: [&str; 2] = ["explore s.txt in.c", "replay s.star in.c"];

#[test]
fn an_option_is_advised_only_if_it_lets_the_steps_through() {
    let sum = "float f(int n, float *a) { float s = 0; for (int i = 0; i < n; i++) { s += a[i]; MORE } return s; }";
    for command in COMMANDS {
        assert!(refusal(&sum.replace("MORE", ""), command).contains("--fp relaxed"));
        let hopeless = refusal(&sum.replace("MORE", "a[i + 1] = a[i];"), command);
        assert!(!hopeless.contains("--fp relaxed") && hopeless.contains("dependence through `a`"), "{hopeless}");
    }
}

#[test]
fn an_option_is_not_advised_to_one_who_has_passed_it() {
    let code =
        "void f(int n, int *at, float *a) { float *b = a + at[n]; for (int i = 0; i < n; i++) a[i] = b[at[i]]; }";
    for command in COMMANDS {
        for flags in ["", "--assume-no-alias"] {
            let said = refusal(code, &format!("{command} {flags}"));
            assert!(!said.contains("--assume-no-alias"), "{said}");
        }
    }
}

#[test]
fn two_options_are_advised_together() {
    let code = "float f(int n, int *at, float *a, float *b) {
      float s = 0;
      for (int i = 0; i < n; i++) { s += b[at[i]]; a[i] = 0; }
      return s;
    }";
    for command in COMMANDS {
        let said = refusal(code, command);
        assert!(said.contains("--fp relaxed") && said.contains("--assume-no-alias"), "{said}");
    }
}

#[test]
fn a_search_names_no_index_of_its_own() {
    let code = "void f(int n, int *a) {
      for (int i = 1; i < n; i++) for (int j = 0; j < n - 1; j++) a[i * n + j] = a[(i - 1) * n + a[j]];
    }";
    let sandbox = Sandbox::with(&[("in.c", code), ("s.txt", "for j by 8 { for i { for j { ... } } }")]);
    let said = sandbox.run("explore s.txt in.c").exits(1).says("in the order tiles of j, i").stderr;
    assert!(!said.contains("bj"), "{said}");
}
