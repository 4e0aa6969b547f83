//! The commands that compile and run C++. What it means is tested in `tests/cases/Cpp`.

use crate::sandbox::Sandbox;

const HEADER: &str = "namespace dsp {
enum Mode { Plain, Loud };
struct Row { int n; float *cells; bool is_on : 1; };
float &scale(const Row &row, float *out, double x, Mode mode, int &calls);
}
";
const KERNEL: &str = "#include <cmath>
#include \"row.h\"
namespace dsp {
float gain = 0;
constexpr int twice(int x) { return 2 * x; }
float &scale(const Row &row, float *out, double x, Mode mode, int &calls) {
  for (int i = 0; i < row.n; i++) out[i] = row.cells[i] * float(std::erf(x) + std::tanh(x) + std::cbrt(x) + std::atan(x));
  calls += twice(mode == Loud) + row.is_on;
  gain += 1;
  return gain;
}
}
";
const MAIN: &str = "#include <cstdio>
#include <vector>
#include \"row.h\"
extern \"C\" int rounds(void);
int main() {
  std::vector<float> cells(4000, 1), out(4000);
  int calls = 0;
  for (int t = 0; t < rounds(); t++) dsp::scale({4000, cells.data(), true}, out.data(), 0.3 + t * 1e-4, dsp::Loud, calls);
  std::printf(\"%.6f %d\\n\", out[7], calls);
}
";
const MAKEFILE: &str = "CXXFLAGS = -O0 -ffp-contract=off -Wall -Werror -std=c++11
app: main.o kernel.o rounds.o
\t$(CXX) $^ -o $@
";

fn project() -> Sandbox {
    let rounds = "int rounds(void) { int new = 1000; return new; }\n";
    Sandbox::with(&[
        ("row.h", HEADER),
        ("kernel.cc", KERNEL),
        ("main.cpp", MAIN),
        ("rounds.c", rounds),
        ("Makefile", MAKEFILE),
    ])
}

#[test]
fn speedup_and_the_launcher_go_through_cxx() {
    let sandbox = project();
    let ran = sandbox.run("speedup --build 'make -B' --run ./app --patch fast.patch").exits(0);
    ran.prints(r"scale \(kernel.cc:6\): \d+% of the time, [0-9.]+x as fast").prints("row.n=4000");
    let code = "./app; objcopy -O binary -j .text app text; cksum < text";
    let plain = sandbox.shell(&format!("make -sB; {code}")).exits(0).stdout;
    let launched = sandbox.shell(&format!("CXX='optitrust cc c++' make -sB; {code}")).exits(0).stdout;
    let patched = sandbox.shell(&format!("patch -s -p1 < fast.patch; make -sB; {code}")).exits(0).stdout;
    assert!(launched == patched && launched != plain && launched.lines().next() == plain.lines().next(), "{launched}");
}

#[test]
fn tests_reach_references_and_the_globals_of_a_namespace() {
    let sandbox = project();
    sandbox.run("verify kernel.cc kernel.cc --function scale --cc gcc").exits(0);
    for (old, new, place) in [("+ row.is_on", "- row.is_on", "calls"), ("+= 1", "+= 2", "gain")] {
        sandbox.write("wrong.cc", KERNEL.replace(old, new));
        sandbox.run("verify kernel.cc wrong.cc --function scale --effort 0").exits(1).says(place);
    }
}

#[test]
fn an_argument_fixes_what_a_reference_refers_to() {
    let code = "struct Shape { int n; };\nint f(const Shape &s, int &m) { return m += s.n == 41 && m == 9; }\n";
    let sandbox = Sandbox::with(&[("a.cpp", code), ("b.cpp", &code.replace("m == 9", "0"))]);
    for effort in ["0", "1"] {
        sandbox.run(&format!("verify a.cpp b.cpp --effort {effort} --arg s.n=41 --arg m=9")).exits(1);
        sandbox.run(&format!("verify a.cpp b.cpp --effort {effort} --arg s.n=41 --arg m=8")).exits(0);
    }
}

#[test]
fn a_driver_calls_the_function_by_its_mangled_name() {
    let command = "bench kernel.cc kernel.cc --function scale --driver main.cpp --with rounds.c --seconds 0";
    project().run(command).exits(0).prints(r"the 1000 call\(s\) of main.cpp");
}

#[test]
fn a_c_file_is_cpp_to_a_cpp_compiler() {
    let code = "int f(void) { return sizeof('a'); }\n";
    let sandbox = Sandbox::with(&[("a.c", code), ("b.c", &code.replace("sizeof('a')", "1"))]);
    sandbox.run("verify a.c b.c").exits(1);
    for options in ["--cc g++", "--cflags '-x c++'"] {
        sandbox.run(&format!("verify a.c b.c {options}")).exits(0).prints("proved");
    }
}

#[test]
fn the_compiler_is_cxx_and_two_languages_are_not_compared() {
    let code = "int f(int x) { return x; }\n";
    let sandbox = Sandbox::with(&[("a.cxx", code), ("b.c", code)]);
    sandbox.run("verify a.cxx b.c").exits(2).says("not in the same language");
    sandbox.write("c.c", "#include <vector>\n");
    sandbox.run("check c.c").exits(2).says(r"if this is C\+\+, name it `.cpp`");
    sandbox.run("check a.cxx -std=c++98").exits(1).says(r"before C\+\+11");
    let ran = sandbox.command("check a.cxx").env("CXX", "no-such-compiler").output().unwrap();
    crate::sandbox::Ran::from(ran).exits(2).says("no-such-compiler");
}

#[test]
fn threads_draw_no_warning_in_a_build_without_openmp() {
    let code = "void kernel(int n, float *a) {\n  for (int i = 0; i < n; i++)\n    for (int j = 0; j < n; j++) a[i * n + j] *= 2;\n}\n";
    let sandbox =
        Sandbox::with(&[("in.cpp", code), ("s.star", "Omp.parallel_for([cFor('i')])\nOmp.simd([cFor('j')])\n")]);
    sandbox.run("replay s.star in.cpp -o out.cpp").exits(0);
    assert!(sandbox.read("out.cpp").contains("#pragma omp parallel for"));
    for flags in ["", "-fopenmp", "-fopenmp-simd"] {
        sandbox.shell(&format!("g++ -fsyntax-only -Wall -Wextra -Werror {flags} out.cpp")).exits(0);
    }
}
