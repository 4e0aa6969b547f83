//! `optitrust speedup` on small projects. The one gain that they need, of a call that leaves its loop, is far above any noise.

use crate::sandbox::{Sandbox, is_installed};
use std::{process::Stdio, thread, time::Duration};

const HEADER: &str = "typedef struct { int n; float *cells; } row;\nvoid scale(const row *r, float *out, double x);\n";
const KERNEL: &str = "#include <math.h>
#include \"row.h\"
void scale(const row *r, float *out, double x) {
  // </pre><img src=x> &amp;
  for (int i = 0; i < r->n; i++) out[i] = r->cells[i] * (float)(erf(x) + tanh(x) + cbrt(x) + atan(x));
}
";
const MAIN: &str = "#include <stdio.h>
#include <time.h>
#include \"row.h\"
static float cells[4000], out[4000];
int main(void) {
  row r = {4000, cells};
  void (*volatile call)(const row *, float *, double) = scale;
  cells[7] = 1;
  for (int t = 0; t < 1000; t++) call(&r, out, 0.3 + t * 1e-4);
  printf(\"result %.6f\\ntook %ld us\\n\", out[7], (long)clock());
  FILE *file = fopen(\"out.bin\", \"wb\");
  return fwrite(out, sizeof out, 1, file) != 1;
}
";
const MAKEFILE: &str = "CFLAGS = -O0 -ffp-contract=off -Wall -Werror -MMD
app: main.o libkernel.a
\t$(CC) $^ -o $@ -lm
libkernel.a: kernel.o
\tar rcs $@ $^
test: app
\t@./app
";

fn project() -> Sandbox {
    Sandbox::with(&[("row.h", HEADER), ("kernel.c", KERNEL), ("main.c", MAIN), ("Makefile", MAKEFILE)])
}

fn has_probes(sandbox: &Sandbox) -> bool {
    let has = |name: &&str| sandbox.path(name).exists() && sandbox.read(name).contains("optitrust_enter");
    ["app", "main.o", "kernel.o", "libkernel.a"].iter().any(has)
}

#[test]
fn a_gain_is_kept_explained_and_usable_and_a_second_run_resumes() {
    let sandbox = project();
    let command = "speedup --build 'make -B -j2' --run './app \"<b>\"' --patch fast.patch --report fast.html";
    let ran = sandbox
        .run(command)
        .exits(0)
        .says("profiling")
        .prints(r"scale \(kernel.c:3\): \d+% of the time, [0-9.]+x as fast");
    let ran = ran
        .prints("calls: 1000, typically with r->n=4000; the costliest loop is at line 5")
        .prints("done: .*invariant");
    ran.prints("exactly the same: out.bin, standard output").prints("Left out.*line 2 of standard output");
    assert!(sandbox.read("kernel.c") == KERNEL && !has_probes(&sandbox));
    let result = sandbox.shell("./app | head -1; cksum out.bin").stdout;

    let again = sandbox.run(&format!("{command} --json")).exits(0).says("resuming");
    assert!(!again.stderr.contains("profiling") && !again.stderr.contains("candidates"), "{}", again.stderr);
    assert_eq!(again.json()["files"][0]["script"], "optitrust/kernel.star");

    let code = "./app | head -1; cksum out.bin; objcopy -O binary -j .text app text; cksum < text";
    let launched = sandbox.shell(&format!("CC='optitrust cc cc' make -s; {code}")).exits(0).stdout;
    let patched = sandbox.shell(&format!("patch -s -p1 < fast.patch; make -sB; {code}")).exits(0).stdout;
    assert!(
        launched == patched && launched.starts_with(&result) && sandbox.read("kernel.c") != KERNEL,
        "{launched}{patched}"
    );

    assert_eq!(sandbox.shell(&format!("CC='optitrust cc cc' make -sB; {code}")).exits(0).stdout, patched);

    assert!(["<img", "<b>\"", "://"].iter().all(|markup| !sandbox.read("fast.html").contains(markup)));
    let measure = "<script>document.title = [...document.querySelectorAll('.bar span, .point circle, .roof, .added')]
        .filter(part => part.getBoundingClientRect().width > 0).map(part => part.getAttribute('class') || part.tagName).join()</script>";
    sandbox.write("measured.html", sandbox.read("fast.html").replace("Content-Security-Policy", "") + measure);
    let Some(page) = sandbox.rendered("measured.html") else { return };
    let title = page.split("<title>").nth(1).unwrap().split('<').next().unwrap();
    assert!(
        title.starts_with("c0,") && title.contains("roof,roof,roof,before,circle") && title.ends_with("added"),
        "{title}"
    );
    assert!(page.contains("// &lt;/pre&gt;&lt;img src=x&gt; &amp;amp;") && page.contains("x as fast"), "{page}");
}

#[test]
fn a_program_that_cannot_gain_stays_and_the_reason_has_its_line() {
    let code = "#include <stdio.h>
static unsigned long mix(long n, unsigned long h) {
  for (long i = 0; i < n; i++)
    h = h * h + i;
  return h;
}
int main(int count, char **words) { printf(\"%lx\\n\", mix(20000000, count)); }
";
    let sandbox = Sandbox::with(&[("a b.c", code)]);
    let ran =
        sandbox.run(r#"speedup --build '$CC -O2 -std=c99 -pedantic-errors "a b.c"' --run ./a.out --patch p"#).exits(0);
    ran.prints("^Nothing is changed").prints("stays: .*dependence through `h`\n  at: a b.c:4: h = h");
    assert!(sandbox.read("p").is_empty() && !sandbox.path("optitrust").exists());
}

#[test]
fn a_thread_that_waits_is_not_hot_and_a_probe_reads_no_wild_pointer() {
    let code = "#include <pthread.h>
struct shape { long n; struct shape *next; };
static long length(struct shape *own, struct shape *unused) {
  unsigned long h = 1;
  long i;
  for (i = 0; i < own->n; i++) h = h * h + i;
  return h;
}
static void *work(void *own) { return (void *)length(own, (struct shape *)0x7000000000); }
int main(void) {
  struct shape own = {30000000, (struct shape *)0x12345678};
  pthread_t thread;
  pthread_create(&thread, 0, work, &own);
  return pthread_join(thread, 0);
}
";
    let sandbox = Sandbox::with(&[("in.c", code)]);
    let ran =
        sandbox.run("speedup --build '$CC -std=c89 -pedantic-errors -pthread in.c' --run ./a.out --json").exits(0);
    let functions = ran.json()["functions"].clone();
    assert_eq!(functions.as_array().unwrap().len(), 1, "{functions}");
    assert_eq!(functions[0]["sizes"], serde_json::json!({ "own->n": 30000000 }));
}

#[test]
fn a_change_that_shows_in_the_output_is_dropped() {
    // Stands for a compiler that rounds the new code otherwise.
    let compiler = r#"for word; do
  case $word in /*/kernel.c) [ "$(grep -c 'erf(x)' "$word")$(grep -c 'for .*erf(x)' "$word")" = 11 ] || extra=-Datan=sin;; esac
done
case "$*" in *-dD*) extra=;; esac
exec gcc $extra "$@""#;
    let sandbox = project();
    sandbox.write("cc", compiler);
    let mut command = sandbox.command("speedup --build 'make -B' --run ./app");
    let ran = crate::sandbox::Ran::from(command.env("CC", "sh cc").output().unwrap()).exits(0);
    ran.prints("^Nothing is changed").prints("stays: its faster code changes the output: out.bin differs at byte 28");
    let written = sandbox.read("out.bin");
    sandbox.shell("./app").exits(0);
    assert_eq!(written, sandbox.read("out.bin"));
}

#[test]
fn cmake_a_shared_library_and_a_cluster_work() {
    if !is_installed("cmake") {
        return;
    }
    let sandbox = project();
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(app C)\nadd_compile_options(-O0)
add_library(kernel SHARED kernel.c)\ntarget_link_libraries(kernel m)\nadd_executable(app main.c)\ntarget_link_libraries(app kernel)\n";
    sandbox.write("CMakeLists.txt", lists);
    sandbox.write("queue", "echo job $$ is queued >&2; cd /; exec env -i PATH=$PATH \"$@\"");
    sandbox.shell("cmake -S . -B build \"-DCMAKE_C_COMPILER_LAUNCHER=$(command -v optitrust);cc\"").exits(0);
    let ran = sandbox.run("speedup --build 'cmake --build build' --run build/app --launcher 'sh queue' --scripts kept");
    assert!(!ran.exits(0).prints("scale .* as fast").stdout.contains("queued"));
    assert!(
        sandbox.path("kept/kernel.star").exists() && !sandbox.read("build/libkernel.so").contains("optitrust_enter")
    );
}

#[test]
fn a_failing_build_or_run_gives_its_own_output() {
    let sandbox = project();
    sandbox.run("speedup --build 'make nothing' --run ./app").exits(2).says("(?s)the build.*No rule to make target");
    sandbox
        .run("speedup --build 'make -B' --run 'echo no da\"ta\" >&2; exit 3'")
        .exits(2)
        .says("(?s)status: 3\nno data");
    sandbox.run("speedup --build make --run ./app").exits(2).says("(?s)compiled no source.*make -B");
    sandbox.run("speedup --build 'make -B' --run true").exits(2).says("leaves no profile");
    sandbox.run("speedup --build 'make -B' --run ./app --patch kernel.c").exits(2).says("named as a source");
    sandbox.run("speedup --build 'sleep 600' --run ./app --budget 0.2").exits(0).prints("The budget was too short");
    assert!(!has_probes(&sandbox));
}

/// Sends the signal once the build or the run has stalled, which it does when `test` holds.
fn signalled(signal: &str, test: &str, [build, run]: [&str; 2]) -> (Sandbox, Option<i32>) {
    let sandbox = project();
    sandbox.write("stall", format!("if {test}; then touch stalled; sleep 600; fi"));
    let mut command = sandbox.command(&format!("speedup --build '{build}' --run '{run}' --patch p"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.path("stalled").exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        thread::sleep(Duration::from_millis(20));
    }
    sandbox.shell(&format!("kill -{signal} {}", child.id())).exits(0);
    let status = child.wait().unwrap().code();
    (sandbox, status)
}

#[test]
fn no_signal_leaves_probes_behind() {
    let (stalling_build, stalling_run) = (["make -B; sh stall", "./app"], ["make -B", "./app; sh stall"]);
    for (signal, commands) in
        [("KILL", stalling_build), ("KILL", stalling_run), ("TERM", stalling_run), ("INT", stalling_build)]
    {
        let (sandbox, status) = signalled(signal, "grep -q optitrust_enter app", commands);
        assert_eq!(status, (signal == "INT").then_some(0));
        let is_tidy =
            || std::fs::read_dir(sandbox.path("cache")).unwrap().flatten().all(|it| it.file_name() == "speedup-v1");
        let patience = if signal == "KILL" { 500 } else { 0 };
        (0..patience).take_while(|_| !is_tidy()).for_each(|_| thread::sleep(Duration::from_millis(20)));
        assert!(is_tidy() && !has_probes(&sandbox), "{signal}");
        sandbox.shell("make -q && ./app").exits(0).prints("^result");
    }
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let is_last_build = "[ -e built ] && ! grep -q optitrust_enter app || ! touch built";
    let (sandbox, status) = signalled("INT", is_last_build, ["make -B; sh stall", "./app"]);
    assert!(status == Some(0) && sandbox.path("optitrust/kernel.star").exists());
    sandbox.shell("patch -p1 < p && make -s && ./app").exits(0).prints("^patching file kernel.c\nresult");
}

#[test]
fn a_users_script_is_kept_and_a_run_may_go_through_make() {
    let (sandbox, script) = (project(), "Loop.tile(8, [cFor('i')])\n");
    sandbox.write("optitrust/kernel.star", script);
    sandbox.run("speedup --build 'make -B' --run 'make test'").exits(0).prints("kernel.c is left alone.*your script");
    assert_eq!(sandbox.read("optitrust/kernel.star"), script);
}
