//! A run that is ended by a signal leaves no file and no process behind.

use crate::sandbox::Sandbox;
use std::{fs, os::unix::process::ExitStatusExt, process::Stdio, thread, time::Duration};

const CODE: &str = "void f(int n, float *a) { for (int i = 0; i < n; i++) a[i] += 1; }\n";
/// A compiler that stalls when it is given `$STALL`, in a child of its own that ignores a polite request to end.
const COMPILER: &str = r#"case " $* " in *" $STALL "*)
  sh -c 'trap "" TERM; echo $$ > starting; mv starting stalled; exec sleep 600' & wait ;;
esac
exec gcc "$@""#;

fn is_running(id: &str) -> bool {
    fs::read_to_string(format!("/proc/{}/stat", id.trim())).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn no_signal_leaves_files_or_children() {
    let runs = [
        ("INT", 2, "check in.c", "-fsyntax-only"),
        ("TERM", 15, "replay s.star in.c -o out.c --verify", "-Wl,--gc-sections"),
        ("INT", 2, "verify in.c in.c", "-Wl,--gc-sections"),
        ("TERM", 15, "bench in.c", "-c"),
        ("HUP", 1, "explore s.txt in.c -o out.c --tune 600 --cache tmp", "-Wl,--gc-sections"),
    ];
    for (signal, number, arguments, stall) in runs {
        let (script, sketch) = ("Omp.simd([cFor('i')])", "function f\nfor i by {4, 8} { ... }");
        let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", script), ("s.txt", sketch), ("cc", COMPILER)]);
        fs::create_dir(sandbox.path("tmp")).unwrap();
        // The tests themselves may run under `nohup`.
        let mut command = std::process::Command::new("env");
        command.args(["--default-signal", env!("CARGO_BIN_EXE_optitrust")]).args(arguments.split(' '));
        command.args(["--cc", "sh cc"]).current_dir(sandbox.path("")).stderr(Stdio::null());
        let mut child = command.env("TMPDIR", sandbox.path("tmp")).env("STALL", stall).spawn().unwrap();
        while !sandbox.path("stalled").exists() {
            assert!(child.try_wait().unwrap().is_none(), "`{arguments}` ended by itself");
            thread::sleep(Duration::from_millis(20));
        }
        assert_ne!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
        sandbox.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        assert_eq!(child.wait().unwrap().signal(), Some(number), "{arguments}");
        assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0, "{arguments}");
        assert!(!sandbox.path("out.c").exists());
        let ends = (0..500).any(|_| {
            thread::sleep(Duration::from_millis(10));
            !is_running(&sandbox.read("stalled"))
        });
        assert!(ends, "`{arguments}` left a child");
    }
}
