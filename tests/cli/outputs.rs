//! Output files are replaced all together, or not at all.

use crate::sandbox::{Ran, Sandbox};
use std::{
    fs::{self, File, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
};

const CODE: &str = "void f(int *a) {\n  int t = a[0];\n  a[1] = t;\n}\n";

fn sandbox() -> Sandbox {
    let rename = |into| format!("Variable.rename([cVarDef(\"t\")], into=\"{into}\")\n");
    Sandbox::with(&[("in.c", CODE), ("good.star", &rename("first")), ("bad.star", &rename("a")), ("out.c", "old")])
}

#[test]
fn a_refusal_changes_nothing_but_the_trace() {
    let sandbox = sandbox();
    let ran = sandbox.run("replay bad.star in.c -o out.c --script s.star --trace t.html --json").exits(1);
    let report = ran.says(r"^bad.star:1:1: error: ").json();
    assert_eq!((&report["status"], &report["error"]["labels"][0]["line"]), (&"refused".into(), &1.into()));
    assert_eq!(sandbox.read("out.c"), "old");
    assert!(!sandbox.path("s.star").exists() && sandbox.path("t.html").exists());
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 5);
}

#[test]
fn one_output_that_cannot_be_written_stops_all() {
    let sandbox = sandbox();
    for script in ["missing/s.star", ".", "/dev/full"] {
        sandbox.run(&format!("replay good.star in.c -o out.c --script {script}")).exits(2).says("cannot write");
        assert_eq!(sandbox.read("out.c"), "old");
    }
}

#[test]
fn only_the_code_may_replace_the_input() {
    let sandbox = sandbox();
    symlink("in.c", sandbox.path("link")).unwrap();
    for flags in ["--script ./in.c", "--trace link", "-o good.star", "-o new --script ./new"] {
        sandbox.run(&format!("replay good.star in.c {flags}")).exits(2).says("it is also");
    }
    assert_eq!(sandbox.read("in.c"), CODE);
    sandbox.run("replay good.star in.c -o in.c").exits(0);
    assert_eq!(sandbox.read("in.c"), CODE.replace(" t", " first"));
}

#[test]
fn links_and_permissions_survive() {
    let sandbox = sandbox();
    fs::set_permissions(sandbox.path("out.c"), Permissions::from_mode(0o640)).unwrap();
    symlink("out.c", sandbox.path("link.c")).unwrap();
    sandbox.run("replay good.star in.c -o link.c").exits(0);
    assert!(sandbox.path("link.c").is_symlink() && sandbox.read("out.c").contains("first"));
    assert_eq!(fs::metadata(sandbox.path("out.c")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn standard_output_may_be_named_appended_to_or_closed() {
    let sandbox = sandbox();
    sandbox.run("replay good.star in.c -o /dev/stdout").exits(0).prints("first");
    let log = File::options().append(true).open(sandbox.path("out.c")).unwrap();
    Ran::from(sandbox.command("replay good.star in.c -o /dev/stdout").stdout(log).output().unwrap()).exits(0);
    assert!(sandbox.read("out.c").starts_with("oldvoid f"));
    let (_, closed) = std::io::pipe().unwrap();
    Ran::from(sandbox.command("header").stdout(closed).output().unwrap()).exits(0).says("^$");
}

#[test]
fn vector_helpers_stand_once_too() {
    let body =
        "for (int i = 0; i < n; i++) if (b[i] > 0) a[i] = sqrtf(b[i]);\n  for (int j = 0; j < 32; j++) b[j] *= 2;";
    let function = |name| format!("void {name}(int n, float *a, float *b) {{\n  {body}\n}}\n");
    let sandbox = Sandbox::with(&[("in.c", &format!("#include <math.h>\n{}", ["f", "g"].map(function).concat()))]);
    for name in ["f", "g"] {
        sandbox.write("s.star", format!("Omp.simd([nbMulti, cFunDef('{name}'), cFor('')])\n"));
        sandbox.run("replay s.star in.c -o in.c --vector-bytes 32").exits(0);
    }
    let output = sandbox.read("in.c");
    for once in ["Whether some lane is on", "in the lanes where a is on", "#define ot_unroll", "-Wpsabi"] {
        assert_eq!(output.matches(once).count(), 1, "{once} in {output}");
    }
    assert_eq!(output.matches("ot_sqrt_float8(").count(), 3, "{output}");
    sandbox.shell("cc -fsyntax-only -Wall -Wextra -Werror -fopenmp in.c").exits(0);
}

#[test]
fn helpers_stand_once_in_a_file_that_is_rewritten_again() {
    let function =
        |name| format!("void {name}(int n, float *a, float *b) {{ for (int i = 0; i < n; i++) a[i] += b[i]; }}\n");
    let sandbox = Sandbox::with(&[("in.c", &["f", "g"].map(function).concat())]);
    for name in ["f", "g"] {
        let script = format!(
            "f = cFunDef('{name}')\nLoop.tile(8, [f, cFor('i')], index='bi')\nOmp.parallel_for([f, cFor('bi')])\n\
             Omp.simd([f, cFor('i')])\nLoop.tile(64, [f, cFor('bi')], index='strip')\nFlow.only_when('n >= 99', [f])\n"
        );
        sandbox.write("s.star", script);
        sandbox.run("replay s.star in.c -o in.c --vector-bytes 32").exits(0);
    }
    let output = sandbox.read("in.c");
    for once in [
        "int ot_pays",
        "int ot_apart",
        "long ot_min",
        "typedef float",
        "int omp_in_parallel",
        "-Wpass-failed",
        "sizeof(long)",
    ] {
        assert_eq!(output.matches(once).count(), 1, "{once} in {output}");
    }
    assert_eq!(output.matches("if (ot_pays(n >= 99) && ot_apart(").count(), 2, "{output}");
    for flags in ["-fopenmp", "-DOPTITRUST_ANY_SIZE"] {
        sandbox.shell(&format!("cc -fsyntax-only -Wall -Wextra -Werror {flags} in.c")).exits(0);
    }
}
