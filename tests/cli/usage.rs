//! Mistakes on the command line and in the environment.

use crate::sandbox::Sandbox;

#[test]
fn what_is_missing_is_named() {
    let sandbox = Sandbox::with(&[("in.c", "void f(void) {}"), ("s.txt", "function f\n...")]);
    sandbox.run("explore none.txt in.c").exits(2).says("none.txt");
    sandbox.run("explore s.txt none.c").exits(2).says("none.c");
    sandbox.run("explore s.txt in.c --cc no-such-cc").exits(2).says("no-such-cc");
    sandbox.run("explore s.txt in.c --json").exits(2).says("needs -o");
}

#[test]
fn bad_options_are_unusable_also_in_json() {
    let sandbox = Sandbox::with(&[]);
    for flags in ["--jobs 0", "--vector-bytes 24", "--fp fast", "--tune NaN", "--launches 2", "--arg n"] {
        let report = sandbox.run(&format!("explore s.txt in.c -o out.c --json {flags}")).exits(2).json();
        assert!(report["error"]["message"].as_str().unwrap().contains("--"), "{report}");
    }
}

#[test]
fn a_syntax_error_is_shown_in_a_file_of_any_encoding() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("in.c", b"\xef\xbb\xbf/* caf\xe9 */\r\nvoid f(void) {\r\n\tint x = ;\r\n}");
    sandbox.run("check in.c").exits(2).says(r"^in.c:3:\d+: error: (.|\n)*3 \| +int x = ;");
}

#[test]
fn completions_know_the_options() {
    Sandbox::with(&[]).run("completions bash").exits(0).prints("--assume-no-alias");
}

#[test]
fn each_command_has_a_man_page_with_its_options() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("man .").exits(0);
    assert!(sandbox.read("optitrust.1").contains(r"optitrust\-explore(1)"));
    assert!(sandbox.read("optitrust-explore.1").contains(r"\-\-assume\-no\-alias"));
    assert!(!sandbox.read("optitrust.1").contains("job"), "hidden commands stay hidden");
    sandbox.run("man missing").exits(2).says("cannot write missing/optitrust.1");
}
