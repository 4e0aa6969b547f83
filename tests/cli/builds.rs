//! Every route by which a flag can arrive ends in the same build.

use crate::sandbox::{Sandbox, is_installed};
use serde_json::json;

const EXTEND: &str = "int kernel(int x) { return x * 256 / 256 + 0; }\n";
const FILL: &str = "void kernel(float *a) { for (int i = 0; i < N; i++) a[i] = 1; }\n";
const PRODUCT: &str = "void kernel(int n, float *restrict c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
";

fn database(sandbox: &Sandbox, command: &str) {
    let entries = json!([{"directory": sandbox.path("build"), "file": "../in.c", "command": command}]);
    sandbox.write("build/compile_commands.json", entries.to_string());
}

fn filling() -> Sandbox {
    Sandbox::with(&[("in.c", FILL), ("s.star", "Omp.simd([cFor('i')])"), ("inc/n.h", "#define N 24\n")])
}

#[test]
fn a_flag_counts_by_whichever_route_it_comes() {
    let sandbox = Sandbox::with(&[
        ("in.c", EXTEND),
        ("s.star", "Arith.simpl([cFunDef('kernel')])"),
        ("wrapper", "exec gcc -fwrapv \"$@\""),
        ("outer.rsp", "-O2 @inner.rsp"),
        ("inner.rsp", "'-fwrapv'\r\n"),
    ]);
    database(&sandbox, "ccache gcc -Wall -Werror -MD -MF in.d -fwrapv -o in.o -c ../in.c");
    let routes = [
        "--cc 'gcc -fwrapv'",
        "--cc 'nice -n 1 gcc -fwrapv'",
        "--cc 'sh wrapper'",
        "--cflags -fno-strict-overflow",
        "--cflags @outer.rsp",
        "--cflags -Wp,-fwrapv",
        "--compile-commands build",
    ];
    for route in routes {
        sandbox.run(&format!("replay s.star in.c {route}")).exits(0).prints(r"x \* 256 / 256");
    }
    let from_environment = sandbox.command("replay s.star in.c").env("CC", "gcc -fwrapv").output().unwrap();
    crate::sandbox::Ran::from(from_environment).exits(0).prints(r"x \* 256 / 256");
    for route in ["", "--cflags '-fwrapv -fno-wrapv'", "--compile-commands build --cflags -fno-wrapv"] {
        sandbox.run(&format!("replay s.star in.c {route}")).exits(0).prints("return x;");
    }
    assert!(!sandbox.path("in.d").exists() && !sandbox.path("build/in.d").exists());
}

#[test]
fn the_command_line_takes_the_compilers_own_options() {
    let sandbox = filling();
    let options = [
        "-include inc/n.h",
        "-isystem inc -include n.h",
        "-isysteminc -includen.h",
        "-iquote inc -include n.h",
        "-DN=1 -UN -D N=24",
        "-std=c99 '-DN=__STDC_VERSION__-199877'",
        "--cflags -std=c99 '-DN=__STDC_VERSION__-199877'",
        "--cflags -DN=1 -DN=24",
    ];
    for options in options {
        sandbox.run(&format!("replay s.star in.c {options}")).exits(0).prints(r"N\)? == 24");
    }
    sandbox.run("replay s.star in.c -DN=24 -UN").exits(2).says("'N' undeclared");
}

#[test]
fn a_database_may_hide_its_options() {
    let sandbox = filling();
    sandbox.write("build/flags.rsp", "-I../inc -include n.h");
    sandbox.write("root/usr/include/n.h", "#define N 24\n");
    let mut commands = vec![
        "cc @flags.rsp",
        "cc -Wp,-MMD,in.d,-DN=24",
        "cc -Xpreprocessor -include -Xpreprocessor ../inc/n.h",
        "cc --sysroot ../root -include n.h",
    ];
    if is_installed("clang-19") {
        commands
            .push("clang-19 -Winvalid-pch -Xclang -include-pch -Xclang n.h.pch -Xclang -include -Xclang ../inc/n.h");
        commands.push("clang-19 -include-pch ../inc/n.h.pch");
    }
    sandbox.write("build/n.h.pch", "stale");
    for command in commands {
        database(&sandbox, &format!("{command} -c ../in.c"));
        sandbox.run("replay s.star in.c --compile-commands build").exits(0).prints(r"N\)? == 24");
    }
}

#[test]
fn a_build_that_cannot_be_used_is_named() {
    let sandbox = filling();
    sandbox.write("loop.rsp", "@loop.rsp");
    let replay = |options: &str| sandbox.run(&format!("replay s.star in.c -DN=8 {options}"));
    replay("--cflags @loop.rsp").exits(2).says("loop.rsp is nested deeper");
    replay("--cflags @absent.rsp").exits(2).says("cannot read absent.rsp");
    replay("--cflags -fno-such-flag").exits(2).says("rejects its flags.*-fno-such-flag");
    replay("--cflags -I").exits(2).says("`-I` lacks its value");
    replay("--cc true").exits(2).says("does not behave as gcc and clang do");
    replay("--cflags -fsso-struct=big-endian").exits(1).says("another byte order");
    if cfg!(target_arch = "x86_64") {
        replay("--cflags -m32").exits(1).says("64-bit `long`");
        sandbox.write("in.c", FILL.replace("= 1", "*= 3"));
        replay("--cflags -mfpmath=387").exits(1).says("excess precision");
    }
}

#[test]
fn another_file_must_mean_the_same_by_its_code() {
    let sandbox = filling();
    sandbox.write("other.c", EXTEND.replace("kernel", "extend"));
    let entry = |file, command| json!({"directory": sandbox.path(""), "file": file, "command": command});
    let entries = json!([entry("in.c", "cc -DN=8"), entry("other.c", "cc -fwrapv")]);
    sandbox.write("compile_commands.json", entries.to_string());
    sandbox.run("replay s.star in.c --with other.c --compile-commands .").exits(1).says("differ in `-fwrapv`");
}

#[test]
fn a_cross_compiler_gets_code_for_its_own_processor() {
    let sandbox = Sandbox::with(&[("in.c", PRODUCT)]);
    for cc in ["aarch64-linux-gnu-gcc", "clang-19 --target=aarch64-linux-gnu"] {
        if is_installed(cc.split(' ').next().unwrap()) {
            sandbox.run(&format!("optimize in.c --function kernel --cc '{cc}' -o out.c")).exits(0);
            assert!(sandbox.read("out.c").contains("vector_size(16)"));
            sandbox.shell(&format!("{cc} -fopenmp -fsyntax-only -Wall -Werror out.c")).exits(0);
        }
    }
}

#[test]
fn without_openmp_nothing_is_made_parallel_unasked() {
    let sandbox = Sandbox::with(&[("in.c", PRODUCT), ("s.star", "Omp.parallel_for([cFor('i')])")]);
    let compile = "gcc -O2 -Wall -Wextra -Werror -c out.c";
    sandbox.run("optimize in.c --function kernel --cflags -O3 -o out.c").exits(0);
    assert!(sandbox.read("out.c").contains("vector_size(16)") && !sandbox.read("out.c").contains("omp parallel"));
    sandbox.shell(compile).exits(0);
    sandbox.run("replay s.star in.c --cflags -O3 -o out.c").exits(0).says("the build has no OpenMP");
    sandbox.shell(compile).exits(0);
}

#[test]
fn verify_says_bit_for_bit_only_of_a_build_that_is() {
    let code = "float f(float a, float b, float c) { return a / 3 + b / 7 + c / 11; }";
    let other = code.replace("return", "volatile float three = 3, seven = 7, eleven = 11; return");
    let other = other.replace("/ 3", "/ three").replace("/ 7", "/ seven").replace("/ 11", "/ eleven");
    let each =
        |code: &str| format!("{code}\nvoid g(int n, float *x) {{ while (n-- > 2) x[n] = f(x[n], x[0], x[1]); }}");
    let sandbox = Sandbox::with(&[("a.c", &each(code)), ("b.c", &each(&other))]);
    let verify = |options: &str| sandbox.run(&format!("verify a.c b.c --function g --arg n=99 {options}")).exits(0);
    verify("").prints("bit for bit.*-ffp-contract=off");
    let inexact = verify("--cflags -Ofast").prints(r"only if .*\nWith -Ofast, .* differs: `x\[");
    assert!(!inexact.stdout.contains("bit for bit"));
    let report = verify("--cflags -Ofast --json").json();
    assert!(report["bit_for_bit"] == false && report["difference_as_given"]["place"].is_string(), "{report}");
    assert_eq!(verify("--cflags -O0 --json").json()["bit_for_bit"], true);

    sandbox.write("b.c", each(&code.replace("return", "\n#ifdef __FAST_MATH__\n__builtin_abort();\n#endif\nreturn")));
    sandbox.run("verify a.c b.c --function g --arg n=99 --cflags -Ofast").exits(1).says("calls `__builtin_abort`");
    sandbox.run("verify a.c b.c --function g --arg n=99 --cflags -Ofast --effort 0").exits(1).says("crashes");
}
