//! The pages about scripts, tried as written.

use crate::{diff::Watching, sandbox::Sandbox, scripts::CODE};
use regex::Regex;
use serde_json::Value;

struct Block<'a> {
    /// The text since the last block.
    lead: &'a str,
    language: &'a str,
    text: &'a str,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let parts: Vec<&str> = page.split("```").collect();
    parts
        .chunks_exact(2)
        .filter_map(|pair| pair[1].split_once('\n').map(|(language, text)| Block { lead: pair[0], language, text }))
        .collect()
}

/// A block after "`NAME`:" is that file, `sh` blocks are run, and any other block is part of what the last one said.
#[test]
fn the_tutorial_runs() {
    let (sandbox, file) = (Sandbox::with(&[]), Regex::new(r"`([\w-]+\.\w+)`:\s*$").unwrap());
    let (mut said, mut commands) = (String::new(), 0);
    for Block { lead, language, text } in blocks(include_str!("../../docs/tutorial.md")) {
        if let Some(name) = file.captures(lead) {
            sandbox.write(&name[1], text);
        } else if language == "sh" {
            for line in text.lines() {
                let (command, status) = line.split_once(" # exits with ").unwrap_or((line, "0"));
                let ran = sandbox.run(command.strip_prefix("optitrust ").unwrap()).exits(status.parse().unwrap());
                (said, commands) = (ran.stdout + &ran.stderr, commands + 1);
            }
        } else {
            assert!(said.contains(text.trim_end_matches("...\n")), "{text}is not in\n{said}");
        }
    }
    assert!(commands >= 6);
}

#[test]
fn the_editor_tasks_work() {
    let [tasks, keys] = [0, 1].map(|number| {
        serde_json::from_str::<Value>(blocks(include_str!("../../docs/editors.md"))[number].text).unwrap()
    });
    let sandbox =
        Sandbox::with(&[("my code/k.c", CODE), ("my code/k.star", "\nVariable.rename([cVarDef('t')], into='u')")]);
    let folder = sandbox.path("my code").display().to_string();
    let task = |key: &str| {
        let label = &keys.as_array().unwrap().iter().find(|binding| binding["key"] == key).unwrap()["args"];
        tasks["tasks"].as_array().unwrap().iter().find(|task| task["label"] == *label).unwrap()
    };
    let arguments = |key: &str| {
        assert_eq!(task(key)["command"], "optitrust");
        let words = task(key)["args"].as_array().unwrap().iter().map(|word| format!("'{}' ", word.as_str().unwrap()));
        let line = words.collect::<String>().replace("${file}", "${fileDirname}/k.star").replace("${lineNumber}", "2");
        line.replace("${fileDirname}", &folder).replace("${fileBasenameNoExtension}", "k")
    };
    sandbox.run(&arguments("f6")).exits(0).prints(r"\+    double u");
    Watching::start(sandbox.command(&arguments("shift+f6"))).says(&["+    double u"]);
    sandbox.run(&arguments("ctrl+f6")).exits(0);
    assert!(sandbox.read("my code/k.html").contains("Variable.rename"));

    sandbox.write("my code/k.star", "\nVariable.rename([cVarDef('t')], into='n')");
    let message = sandbox.run(&arguments("f6")).exits(1).stderr;
    let pattern = Regex::new(task("f6")["problemMatcher"]["pattern"]["regexp"].as_str().unwrap()).unwrap();
    let problem = pattern.captures(message.lines().next().unwrap()).unwrap();
    assert_eq!([&problem[1], &problem[2], &problem[3]], [&format!("{folder}/k.star"), "2", "1"]);
}

#[test]
fn the_examples_of_the_script_page_run() {
    let code = "void transpose(int n, float a[n][n], float b[n][n], int *c) {
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = b[j][i];
        for (int k = 0; k < 3; k++) c[k] = k;
    }";
    let examples: String = blocks(include_str!("../../docs/scripts.md")).iter().map(|block| block.text).collect();
    let sandbox = Sandbox::with(&[("in.c", code), ("s.star", &format!("{examples}unroll_short_loops(kernel)"))]);
    sandbox.run("replay s.star in.c").exits(0).prints(r"(?s)bi \+= 32.*bj \+= 32.*c\[2\] = 2");
}

#[test]
fn the_page_of_steps_is_current() {
    let made = Sandbox::with(&[]).run("steps --markdown").exits(0).stdout;
    assert!(made == include_str!("../../docs/steps.md"), "run `cargo run -- steps --markdown > docs/steps.md`");
}

#[test]
fn steps_are_listed_and_explained() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("steps").exits(0).prints("(?s)Marks.add .*Variable.rename ");
    sandbox.run("steps Variable.rename").exits(0).prints(r"(?s)Condition: .*gives.*next \* next");
    sandbox.run("steps cFor").exits(0).prints("counting `for` loop");
    sandbox.run("steps rename").exits(2).says("Variable.rename");
}
