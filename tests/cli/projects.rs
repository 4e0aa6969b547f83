//! Kernels inside larger projects: other files, compilation databases, and the manual's build recipes.

use crate::sandbox::{Ran, Sandbox, is_installed};
use std::process::Command;

const HEADER: &str = "typedef struct { float gain; } options;\nvoid kernel(int n, float *a);\n";
const KERNEL: &str = "#include \"kernel.h\"
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < WIDTH; j++) a[i * WIDTH + j] += i - j;
}
";
const MAIN: &str = "#include <stdio.h>
#include \"kernel.h\"
int main(void) {
  static float a[5 * WIDTH];
  kernel(5, a);
  printf(\"%g\\n\", a[4 * WIDTH + 9]);
}
";
const SCRIPT: &str = "Loop.tile(8, [cFor(\"j\")], index=\"bj\")\nOmp.parallel_for([cFor(\"i\")])\n";

fn project() -> Sandbox {
    Sandbox::with(&[("include/kernel.h", HEADER), ("kernel.c", KERNEL), ("main.c", MAIN), ("kernel.star", SCRIPT)])
}

fn recipe(language: &str) -> &'static str {
    let page = include_str!("../../docs/build-systems.md");
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

fn run(sandbox: &Sandbox, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Ran {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(sandbox.path("")).env("OPTITRUST", env!("CARGO_BIN_EXE_optitrust"));
    command.output().unwrap().into()
}

/// The build replays the script, and stops once an edit has made a step illegal.
fn check_build(sandbox: &Sandbox, build: impl Fn() -> Ran, folder: &str) {
    build().exits(0);
    assert!(sandbox.read(&format!("{folder}/kernel.opt.c")).contains("bj += 8"));
    run(sandbox, sandbox.path(&format!("{folder}/program")), &[]).exits(0).prints("^-5\n");
    sandbox.write("kernel.c", KERNEL.replace("a[i * WIDTH + j]", "a[j]"));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(2);
    std::fs::File::open(sandbox.path("kernel.c")).unwrap().set_modified(later).unwrap();
    assert_ne!(build().says("Omp.parallel_for").status, Some(0));
}

#[test]
fn the_make_recipe_replays_the_script() {
    let sandbox = project();
    sandbox.write("Makefile", recipe("make"));
    check_build(&sandbox, || run(&sandbox, "make", &[]), ".");
}

#[test]
fn the_cmake_recipe_replays_the_script() {
    if !is_installed("cmake") {
        return;
    }
    let sandbox = project();
    sandbox.write("CMakeLists.txt", recipe("cmake"));
    run(&sandbox, "cmake", &["-S", ".", "-B", "build", concat!("-DOPTITRUST=", env!("CARGO_BIN_EXE_optitrust"))])
        .exits(0);
    check_build(&sandbox, || run(&sandbox, "cmake", &["--build", "build"]), "build");
}

#[test]
fn the_cmake_recipe_follows_the_build_type_and_finds_sources_in_subfolders() {
    if !is_installed("cmake") {
        return;
    }
    let kernel =
        KERNEL.replace("kernel.h", "local.h").replace("  for (int i", "#ifndef NDEBUG\n  n = 0;\n#endif\n  for (int i");
    let call = "target_optimised_source(program kernel include/kernel.h)";
    for instead in ["target_optimised_source(program src/kernel)", "add_subdirectory(src)"] {
        let sandbox = Sandbox::with(&[
            ("CMakeLists.txt", &recipe("cmake").replace(call, instead)),
            ("src/CMakeLists.txt", "target_optimised_source(program kernel)"),
            ("include/kernel.h", HEADER),
            ("src/local.h", "#include \"kernel.h\"\n"),
            ("src/kernel.c", &kernel),
            ("src/kernel.star", SCRIPT),
            ("main.c", MAIN),
        ]);
        for (kind, printed) in [("Release", "^-5\n"), ("Debug", "^0\n")] {
            let optitrust = env!("CARGO_BIN_EXE_optitrust");
            let configure = format!("cmake -S . -B build -DCMAKE_BUILD_TYPE={kind} -DOPTITRUST='{optitrust}'");
            sandbox.shell(&format!("{configure} && cmake --build build")).exits(0);
            assert!(sandbox.read("build/src/kernel.opt.c").contains("bj += 8"));
            sandbox.shell("build/program").exits(0).prints(printed);
        }
    }
}

#[test]
fn a_compilation_database_gives_the_options() {
    let sandbox = project();
    let (folder, replay) =
        (sandbox.path("build"), "replay kernel.star kernel.c --compile-commands build/compile_commands.json");
    for (key, command) in [
        ("command", serde_json::json!("cc -I ../include '-DWIDTH=(8 * 8)' -O2 -c ../kernel.c")),
        ("arguments", serde_json::json!(["cc", "-I../include", "-D", "WIDTH=64", "-c", "../kernel.c"])),
    ] {
        let other = serde_json::json!({"directory": folder, "file": "../main.c", "command": "cc -DWIDTH=1"});
        let entries = serde_json::json!([other, {"directory": folder, "file": "../kernel.c", key: command}]);
        sandbox.write("build/compile_commands.json", entries.to_string());
        sandbox.run(replay).exits(0).prints("WIDTH == 64");
        sandbox.run(&format!("{replay} -DWIDTH=16")).exits(0).prints("WIDTH == 16");
    }
    sandbox.write("build/compile_commands.json", "[]");
    sandbox.run(replay).exits(2).says("no entry for kernel.c");
    sandbox.write("build/compile_commands.json", "[{");
    sandbox.run(replay).exits(2).says("compile_commands.json.*line 1");
}

#[test]
fn a_helper_from_another_file_is_inlined_without_that_files_names() {
    let helpers = "#include <math.h>
#include \"kernel.h\"
#define BIAS 0.5f
typedef float real;
enum { POWER = 2 };
static int calls;
float shaped(float x, const options *how) { real y = x * how->gain + BIAS * SHARED; return sqrtf(y) * POWER; }
float counted(float x) { return x + calls++; }
";
    let input = "#include <stdio.h>
#include \"kernel.h\"
#define BIAS 100
float shaped(float, const options *), counted(float);
int main(void) {
  options how = {2};
  printf(\"%g\\n\", shaped(4, &how) + BIAS * counted(0));
}
";
    let sandbox = Sandbox::with(&[
        ("kernel.h", &format!("{HEADER}#ifndef SHARED\n#define SHARED 2\n#endif\n")),
        ("helpers.c", helpers),
        ("input.c", input),
    ]);
    sandbox.write("inline.star", "Function.inline([cCall(\"shaped\")])");
    sandbox.run("replay inline.star input.c --with helpers.c -o output.c").exits(0);
    assert!(!sandbox.read("output.c").contains("shaped(4"));
    run(&sandbox, "cc", &["-Wall", "-Werror", "output.c", "helpers.c", "-lm", "-o", "program"]).exits(0);
    run(&sandbox, sandbox.path("program"), &[]).prints("^6\n");
    run(&sandbox, "cc", &["-DSHARED=3", "-c", "output.c"]).exits(1).says("main was optimised");
    sandbox.write("inline.star", "Function.inline([cCall(\"counted\")])");
    sandbox.run("replay inline.star input.c --with helpers.c").exits(1).says("`calls`");
}

#[test]
fn another_file_is_read_and_linked_with_its_own_options() {
    let helper = "#ifndef GAIN\n#define GAIN 1\n#endif\nunsigned scaled(unsigned x) { return x * GAIN; }\n";
    let input = "unsigned scaled(unsigned);\nunsigned kernel(unsigned x) { return scaled(x); }\n";
    let script = "Function.inline([cCall(\"scaled\")])";
    let sandbox = Sandbox::with(&[("helper.c", helper), ("input.c", input), ("inline.star", script)]);
    let entry = |file, command| serde_json::json!({"directory": sandbox.path(""), "file": file, "command": command});
    let entries = serde_json::json!([entry("input.c", "cc"), entry("helper.c", "cc -DGAIN=3")]);
    sandbox.write("compile_commands.json", entries.to_string());
    let options = "--with helper.c --compile-commands compile_commands.json";
    sandbox.run(&format!("replay inline.star input.c {options} -o output.c")).exits(0);
    assert!(sandbox.read("output.c").contains("x * 3"));
    sandbox.run(&format!("verify input.c output.c --function kernel {options}")).exits(0);
}
