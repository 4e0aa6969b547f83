//! `optitrust cc`, alone and under the build tools.

use crate::sandbox::{Sandbox, is_installed};
use std::time::{Duration, SystemTime};

const KERNEL: &str = "#include \"kernel.h\"
int kernel(int n, float *a) {
  int unused;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < WIDTH; j++) a[i * WIDTH + j] += i - j + OFFSET;
  return 0;
}
const char *place(int *line) { *line = __LINE__; return __FILE__; }
";
const MAIN: &str = "#include <stdio.h>
int kernel(int n, float *a);
const char *place(int *line);
int main(void) {
  static float a[5 * WIDTH];
  int line;
  const char *file = place(&line);
  kernel(5, a);
  printf(\"%g %s:%d\\n\", a[4 * WIDTH + 9], file, line);
}
";
/// The index's name shows in the debugging information.
const SCRIPT: &str = "Loop.tile(8, [cFor('j')], index='block_of_j')\nOmp.parallel_for([cFor('i')])\n";
const MAKEFILE: &str = "CFLAGS = -g -DWIDTH=64 -MMD -MP
app: main.o src/kernel.o
\t$(CC) $^ -o $@
-include *.d src/*.d
";
const CMAKE: &str = "cmake_minimum_required(VERSION 3.20)
project(app C)
add_compile_options(-g -DWIDTH=64)
add_library(kernel STATIC src/kernel.c)
add_executable(app main.c)
target_link_libraries(app kernel)
";
const MESON: &str = "project('app', 'c')\nexecutable('app', 'main.c', 'src/kernel.c', c_args: '-DWIDTH=64')\n";

fn project() -> Sandbox {
    Sandbox::with(&[
        ("src/kernel.h", "#define OFFSET 0\n"),
        ("src/kernel.c", KERNEL),
        ("main.c", MAIN),
        ("optitrust/src/kernel.star", SCRIPT),
        ("Makefile", MAKEFILE),
        ("CMakeLists.txt", CMAKE),
        ("meson.build", MESON),
    ])
}

/// A file system's clock may not have moved since the build.
fn edit(sandbox: &Sandbox, name: &str, text: &str) {
    std::thread::sleep(Duration::from_millis(20));
    sandbox.write(name, text);
    std::fs::File::open(sandbox.path(name)).unwrap().set_modified(SystemTime::now()).unwrap();
}

/// The build uses the script, follows the header and the script, and stops when a step has become illegal.
fn check_build(sandbox: &Sandbox, build: &str, program: &str) {
    sandbox.shell(build).exits(0);
    sandbox.shell(program).prints(r"^-5 (\.\./|/.*/)?src/kernel.c:8\n");
    assert!(sandbox.read(program).contains("block_of_j"));
    edit(sandbox, "src/kernel.h", "#define OFFSET 2\n");
    sandbox.shell(build).exits(0);
    sandbox.shell(program).prints("^-3 ");
    edit(sandbox, "optitrust/src/kernel.star", &SCRIPT.replace("block_of_j", "tile_of_j"));
    sandbox.shell(build).exits(0);
    assert!(sandbox.read(program).contains("tile_of_j"));
    edit(sandbox, "src/kernel.c", &KERNEL.replace("a[i * WIDTH + j]", "a[j]"));
    let refused = sandbox.shell(&format!("{build} 2>&1")).prints("(?s)Omp.parallel_for.*src/kernel.c:5");
    assert_ne!(refused.status, Some(0));
    std::fs::remove_file(sandbox.path("optitrust/src/kernel.star")).unwrap();
    sandbox.shell(build).exits(0);
    assert!(!sandbox.read(program).contains("tile_of_j"));
}

#[test]
fn make_builds_through_cc() {
    check_build(&project(), "CC='optitrust cc gcc' make -j4", "./app");
}

#[test]
fn cmake_builds_through_its_launcher() {
    if is_installed("cmake") {
        let sandbox = project();
        sandbox.shell("cmake -S . -B build '-DCMAKE_C_COMPILER_LAUNCHER=optitrust;cc'").exits(0);
        check_build(&sandbox, "cmake --build build -j4", "build/app");
    }
}

#[test]
fn meson_builds_through_cc() {
    if is_installed("meson") && is_installed("ninja") {
        let sandbox = project();
        sandbox.shell("CC='optitrust cc gcc' meson setup build").exits(0);
        check_build(&sandbox, "ninja -C build -j4", "build/app");
    }
}

#[test]
fn warnings_errors_and_debugging_information_are_the_users() {
    for compiler in ["gcc", "clang-19"].into_iter().filter(|compiler| is_installed(compiler)) {
        let (sandbox, command) = (project(), format!("{compiler} -g -Wall -DWIDTH=64 -c src/kernel.c"));
        let launched = format!("mkdir -p scratch; TMPDIR=$PWD/scratch optitrust cc {command}");
        let warnings = sandbox.shell(&command).says("kernel.c:3.*unused").stderr;
        assert_eq!(sandbox.shell(&launched).exits(0).stderr, warnings);
        let object = sandbox.read("kernel.o");
        assert!(object.contains("block_of_j") && !object.contains("scratch"), "{compiler}");
        sandbox.write("src/kernel.c", KERNEL.replace("return 0;", "return 0"));
        assert_eq!(sandbox.shell(&launched).exits(1).stderr, sandbox.shell(&command).stderr);
    }
}

#[test]
fn all_else_passes_through() {
    let sandbox = project();
    for words in ["--version", "-E -DWIDTH=1 src/kernel.c", "-MM src/kernel.c", "missing.c", "--json", "-xc - -S -o -"]
    {
        let [own, launched] =
            ["", "optitrust cc"].map(|launcher| sandbox.shell(&format!("echo 'int x;' | {launcher} gcc {words}")));
        assert_eq!((own.status, own.stdout, own.stderr), (launched.status, launched.stdout, launched.stderr));
    }
    sandbox.run("cc no-such-compiler -c main.c").exits(2).says("cannot run the C compiler `no-such-compiler`");
}

#[test]
fn each_source_of_one_command_has_its_own_script_and_headers() {
    let source =
        |name: &str| format!("#include \"k.h\"\nvoid {name}(int *a) {{ for (int j = 0; j < 9; j++) a[j] += K; }}\n");
    let main =
        "void f(int *), g(int *), h(int *);\nint main(void) { int a[9] = {0}; f(a); g(a); h(a); return a[8]; }\n";
    let sandbox = Sandbox::with(&[
        ("it's a/k.c", &source("f")),
        ("it's a/k.h", "#define K 1\n"),
        ("k.c", &source("g")),
        ("k.h", "#define K 10\n"),
        ("plain/k.c", &source("h").replace('j', "i")),
        ("plain/k.h", "#define K 100\n"),
        ("main.c", main),
        ("my scripts/it's a/k.star", "Loop.tile(4, [cFor('j')], index='block_of_f')"),
        ("my scripts/k.star", "Loop.tile(4, [cFor('j')], index='block_of_g')"),
        ("sources", "\"it's a/k.c\" k.c plain/k.c"),
    ]);
    sandbox.run("cc --scripts 'my scripts' gcc -g main.c @sources").exits(0);
    sandbox.shell("./a.out").exits(111);
    assert!(["block_of_f", "block_of_g"].iter().all(|index| sandbox.read("a.out").contains(index)));
}

#[test]
fn a_script_reads_another_file_on_which_the_object_then_depends() {
    let sandbox = Sandbox::with(&[
        ("main.c", "int twice(int);\nint main(void) { return twice(3); }\n"),
        ("lib/twice.c", "int twice(int x) { return 2 * x; }\n"),
        ("optitrust/main.star", "# with: lib/twice.c\nFunction.inline([cCall('twice')])\n"),
    ]);
    sandbox.shell("mkdir build; cd build; optitrust cc gcc -MMD -c ../main.c && gcc main.o && ./a.out").exits(6);
    assert!(sandbox.read("build/main.d").contains("lib/twice.c"));
}
