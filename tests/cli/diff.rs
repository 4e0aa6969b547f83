//! `replay --diff` and `--watch`.

use crate::{
    sandbox::{Ran, Sandbox},
    scripts::CODE,
};
use std::{
    fs,
    io::{BufRead, BufReader, pipe},
    process::Child,
    sync::mpsc::{Receiver, channel},
    thread,
    time::Duration,
};

const SCRIPT: &str = "\
def rename(old, new):
    Variable.rename([cVarDef(old)], into=new)
big_step('names')
Variable.rename([cFor('i')],
                into='j')
for old, new in [('t', 'u'), ('u', 'v')]:
    rename(old, new)
big_step('more')
rename('v', 'w')
rename('nothing', 'x')
";

fn diff(line: usize) -> Ran {
    Sandbox::with(&[("in.c", CODE), ("s.star", SCRIPT)]).run(&format!("replay s.star in.c --diff {line}"))
}

#[test]
fn a_line_shows_its_own_step_and_runs_nothing_later() {
    for line in [4, 5] {
        let ran = diff(line)
            .exits(0)
            .prints(r"^s.star:4:1: Variable.rename.*\nbecause ")
            .prints(r"\n\+    a\[j\] = t \* t;\n");
        assert!(!ran.stdout.contains(['\x1b']) && !ran.stdout.contains("u * u"), "{}", ran.stdout);
    }
    diff(9).exits(0).prints(r"(?s)\n-    a\[j\] = v \* v;.*\n\+    a\[j\] = w \* w;\n");
}

#[test]
fn a_line_that_runs_often_shows_each_time() {
    assert_eq!(diff(7).exits(0).stdout.matches("Variable.rename").count(), 2);
    // A function may be called again, so the whole script runs, and its refusal does not hide the diffs.
    assert_eq!(diff(2).exits(1).says("matches nothing").stdout.matches("Variable.rename").count(), 3);
}

#[test]
fn a_big_step_shows_its_whole_group() {
    diff(3).exits(0).prints(r"(?s)\n-    a\[i\] = t \* t;.*\n\+    a\[j\] = v \* v;\n");
}

#[test]
fn a_line_without_a_step_names_the_nearest() {
    let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", "Marks.add('m', [cFor()])\n\nshow([cMark('m')])")]);
    sandbox.run("replay s.star in.c --diff 2").exits(2).says("(?s)no step runs on line 2.*line 1.*line 3");
    sandbox.run("replay s.star in.c --diff 1").exits(0).prints("the code does not change");
    assert!(
        sandbox.run("replay s.star in.c --diff 3 --json").exits(0).json()["diff"].as_str().unwrap().contains("1 match")
    );
    diff(10).exits(1).says("^s.star:2:5: .*matches nothing");
}

#[test]
fn the_diff_is_coloured_on_request_and_the_output_still_written() {
    let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", "Variable.rename([cVarDef('t')], into='u')")]);
    let mut command = sandbox.command("replay s.star in.c --diff 1 -o out.c");
    Ran::from(command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap())
        .exits(0)
        .prints("\x1b\\[32m\\+    double u");
    assert!(sandbox.read("out.c").contains("u * u"));
}

/// A running `--watch`, with both its outputs.
pub struct Watching(Child, Receiver<String>);

impl Watching {
    pub fn start(mut command: std::process::Command) -> Self {
        let ((reader, writer), (sender, lines)) = (pipe().unwrap(), channel());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    /// Waits for a run that says all of `parts`. A save that the watcher saw half done may cause another run first.
    #[track_caller]
    pub fn says(&self, parts: &[&str]) {
        let mut said = String::new();
        while !said.ends_with("watching for changes\n") || !parts.iter().all(|part| said.contains(part)) {
            let Ok(line) = self.1.recv_timeout(Duration::from_secs(60)) else { panic!("no {parts:?} in\n{said}") };
            said += &format!("{line}\n");
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watch_reruns_from_the_first_change_and_survives_errors() {
    let script =
        |last: &str| format!("load('lib/name.star', 'NAME')\nVariable.rename([cFor('i')], into=NAME)\n{last}\n");
    let rename = |name: &str| script(&format!("Variable.rename([cVarDef('t')], into='{name}')"));
    let code = format!("#include \"one.h\"\n{CODE}");
    let sandbox =
        Sandbox::with(&[("in.c", &code), ("one.h", ""), ("s.star", &rename("u")), ("lib/name.star", "NAME = 'j'")]);
    let save = |name: &str, text: &str| {
        sandbox.write("swap", text);
        fs::rename(sandbox.path("swap"), sandbox.path(name)).unwrap();
    };
    let watching = Watching::start(sandbox.command("replay s.star in.c --watch --diff 3"));
    watching.says(&["a[j] = u * u", "2 steps run, 0 unchanged"]);
    save("s.star", &rename("v"));
    watching.says(&["a[j] = v * v", "1 steps run, 1 unchanged"]);
    save("s.star", &script("Variable.rename("));
    watching.says(&["error"]);
    save("s.star", &rename("w"));
    watching.says(&["a[j] = w * w", "1 steps run, 1 unchanged"]);
    sandbox.write("lib/name.star", "NAME = 'k'");
    watching.says(&["a[k] = w * w"]);
    save("one.h", "#define w 1\n");
    watching.says(&["the name `w` is taken"]);
    save("in.c", "void kernel(");
    watching.says(&["in.c:1"]);
    save("in.c", &CODE.replace("t * t", "t / t"));
    watching.says(&["a[k] = w / w", "2 steps run, 0 unchanged"]);
}

#[test]
fn watch_does_not_feed_on_its_own_output() {
    Sandbox::with(&[("in.c", CODE), ("s.star", "")])
        .run("replay s.star in.c --watch -o in.c")
        .exits(2)
        .says("over the input");
}
