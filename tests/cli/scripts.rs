//! The script language: parameters, files, trust, inspection, errors and limits.

use crate::sandbox::{Ran, Sandbox};

pub const CODE: &str = "\
void kernel(int n, double *a) {
  for (int i = 0; i < 8; i++) {
    double t = a[i] + n;
    a[i] = t * t;
  }
}
";

fn replay(script: &str, flags: &str) -> Ran {
    Sandbox::with(&[("in.c", CODE), ("s.star", script)]).run(&format!("replay s.star in.c {flags}"))
}

#[test]
fn parameters_take_the_type_of_their_default() {
    let script =
        "print([param('n', 1) + 1, param('on', False), param('s', 'a'), param('x', 0.5), param('sizes', [1])])";
    replay(script, "").exits(0).says(r#"\[2, False, "a", 0.5, \[1\]\]"#);
    replay(script, "--set n=7 --set on=true --set s=3 --set x=2 --set sizes=4,8")
        .exits(0)
        .says(r#"\[8, True, "3", 2.0, \[4, 8\]\]"#);
    replay(script, "--set n=big").exits(2).says("^s.star:1:8: error: --set n=big");
    replay(script, "--set m=1").exits(2).says("no parameter `m`").says("n, on, s, sizes, x");
}

#[test]
fn errors_point_at_the_line() {
    let cases = [
        ("Variable.rename([cVarDef('t')]", 2, "s.star:3:1: error"),
        ("Variable.renam([cVarDef('t')], into='u')", 2, "(?s)s.star:2:1: .*no step `Variable.renam`.*Variable.rename"),
        ("Variable.rename([cVarDef('t')])", 2, r"(?s)s.star:2:1: .*`into` is missing.*rename\(target, into\)"),
        ("Variable.rename([cVarDef('t')], into=3)", 2, "`into` must be a string, not 3"),
        ("Variable.rename([cVarDef('t')], to='u')", 2, "no parameter `to`"),
        ("Variable.rename('u', 'v', [cVarDef('t')])", 2, "too many arguments"),
        ("Variable.rename('t', into='u')", 2, "`target` must be a target"),
        ("Variable.rename([cVarDef], into='u')", 2, "`cVarDef` is not called"),
        ("Variable.rename([cVarDefReg('(')], into='u')", 2, "s.star:2:18: .*not a regular expression"),
        ("Variable.rename([cVarDef('t')], into='n')", 1, r"(?s)^s.star:2:1: .*in.c:1:\d+.*`n` is declared here"),
        ("cFore('i')", 2, "s.star:2:1: .*cFor"),
        ("options(fp='loose')", 2, "one of strict, relaxed"),
        ("options(vector_bytes=24)", 2, "power of two"),
        ("x =\u{a0}1", 2, r"(?s)s.star:2:4: .*U\+00A0"),
        ("x = 1\ry = 2", 2, "not with CR alone"),
        ("x = 1 // 0", 2, "s.star:2:5: "),
        ("def f():\n    fail('too small')\nf()", 1, "(?s)^s.star:3:5: .*too small.*called from here"),
    ];
    for (line, status, message) in cases {
        let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", &format!("# first\n{line}\n")), ("out.c", "kept")]);
        sandbox.run("replay s.star in.c -o out.c").exits(status).says(message);
        assert_eq!(sandbox.read("out.c"), "kept");
    }
}

#[test]
fn a_script_may_be_saved_in_any_way() {
    let clean =
        replay("# é\nif True:\n    Variable.rename([cVarDef('t')], into='u')\n", "").exits(0).prints("u \\* u").stdout;
    let variants: [&[u8]; 3] = [
        b"\xef\xbb\xbfif True:\r\n    Variable.rename([cVarDef('t')],\r\n into='u')\r\n",
        b"# caf\xe9\nVariable.rename([cVarDef('t')], into='u')",
        b"if True:\n\tVariable.rename([cVarDef('t')],\tinto='u')\n",
    ];
    for variant in variants {
        let sandbox = Sandbox::with(&[("in.c", CODE)]);
        sandbox.write("s.star", variant);
        let ran = sandbox.run("replay s.star in.c");
        assert!(ran.stdout == clean || ran.status == Some(2) && ran.stderr.contains("tab"), "{}", ran.stderr);
    }
}

#[test]
fn load_is_relative_to_the_file_that_loads() {
    let sandbox = Sandbox::with(&[
        ("in.c", CODE),
        ("a/s.star", "load('lib/mine.star', 'suffix')\nsuffix('t')\nsuffix('t2')"),
        (
            "a/lib/mine.star",
            "load('end.star', 'END')\ndef suffix(name):\n    Variable.rename([cVarDef(name)], into=name + END)",
        ),
        ("a/lib/end.star", "END = '2'"),
        ("wrong.star", "load('a/lib/mine.star', 'suffix')\nsuffix('z')"),
        ("missing.star", "load('none.star', 'x')"),
        ("x.star", "load('y.star', 'y')\nx = 1"),
        ("y.star", "load('./x.star', 'x')\ny = 1"),
    ]);
    sandbox.run("replay a/s.star in.c").exits(0).prints(r"t22 \* t22");
    sandbox.run("replay wrong.star in.c").exits(1).says("(?s)^a/lib/mine.star:3:5: .*wrong.star:2:1");
    sandbox.run("replay missing.star in.c").exits(2).says("^missing.star:1:.*cannot read none.star");
    sandbox.run("replay x.star in.c").exits(2).says("^y.star:1:.*x.star loads y.star loads x.star");
}

#[test]
fn trusted_steps_are_listed_and_can_be_forbidden() {
    let script = "big_step('one')\nVariable.rename([cVarDef('t')], into='u', trust='it is a local')";
    let ran = replay(script, "--json -o out.c")
        .exits(0)
        .says("s.star:2:1: `Variable.rename` is trusted, not proved: it is a local");
    assert_eq!(ran.json()["trusted"][0]["argument"], "it is a local");
    replay(script, "--no-trust").exits(1).says("^s.star:2:1: .*--no-trust");
    replay("Marks.add('m', [cFor()], trust=True)", "").exits(2).says("says why");
    // Trust waives the proof, and not what the edit needs.
    replay("Variable.rename([cVarDef('t')], into='n', trust='fine')", "").exits(1).says("is taken");
}

#[test]
fn scripts_inspect_terms() {
    let script = "
def describe(loop):
    print(loop.kind, loop.name, loop.start.value, loop.op, loop.stop, loop.step.value, loop.line, loop.parent.parent.name)
    first, second = loop.statements
    print(first.type, first.rhs.op, [c.text for c in first.rhs.children], second.lhs, second.name, second.stop)
    Variable.rename([loop, cVarDef()], into=fresh_name('a', loop))
Target.foreach([nbMulti, cFor('')], describe)";
    replay(script, "")
        .exits(0)
        .says(r#"^for i 0 < 8 1 2 kernel\ndouble \+ \["a\[i\]", "n"\] a\[i\] a None\n"#)
        .prints(r"a2 \* a2");
}

#[test]
fn attempt_undoes_refused_steps_and_passes_on_mistakes() {
    let script = "
def both(name):
    Variable.rename([cFor('i')], into='j')
    Variable.rename([cVarDef('t')], into=name)
print(attempt(lambda: both('n')), attempt(lambda: both('u')))";
    replay(script, "").exits(0).says("False True").prints(r"a\[j\] = u \* u");
    replay("attempt(lambda: Variable.rename([cVarDef('t')]))", "").exits(2).says("`into` is missing");
}

#[test]
fn a_saved_script_gives_the_same_bytes_without_flags() {
    let script = "big_step('a \"title\"\\n')\nfor old in ['t', 'u']:\n    Variable.rename([cVarDef(old)], into={'t': 'u', 'u': 'v'}[old])";
    let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", script)]);
    let first = sandbox.run("replay s.star in.c --script saved.star --fp relaxed --vector-bytes 16").exits(0);
    assert!(sandbox.read("saved.star").starts_with("options(fp=\"relaxed\", vector_bytes=16)\n"));
    assert_eq!(sandbox.run("replay saved.star in.c").exits(0).stdout, first.stdout);
    sandbox.run("replay saved.star in.c --fp strict --script strict.star").exits(0);
    assert!(!sandbox.read("strict.star").contains("relaxed"));
}

#[test]
fn a_search_is_a_step_and_is_saved_as_the_steps_it_chose() {
    let code = format!("{CODE}{}", CODE.replace("kernel", "other"));
    let script =
        "explore('for i by 4 { for i { ... } }', [cFunDef('other')])\nVariable.rename([cFor('bi')], into='block')";
    let sandbox = Sandbox::with(&[
        ("in.c", &code),
        ("s.star", script),
        ("wrong.star", "\nexplore('for z { ... }', [cFunDef('other')])"),
    ]);
    let searched = sandbox.run("replay s.star in.c --script saved.star").exits(0).prints(r"block \+= 4").stdout;
    assert!(searched.contains(CODE) && !sandbox.read("saved.star").contains("explore"));
    assert_eq!(sandbox.run("replay saved.star in.c").exits(0).stdout, searched);
    sandbox.run("replay wrong.star in.c").exits(1).says("^wrong.star:2:10: error: .*`z`");
}

#[test]
fn a_sketch_takes_a_target_as_scripts_write_it() {
    let code = format!("{CODE}{}", CODE.replace("kernel", "other"));
    let sketch = |target: &str| format!("at {target}\nfor i by 4 {{ for i {{ ... }} }}\n");
    let sandbox = Sandbox::with(&[
        ("in.c", &code),
        ("a.txt", &sketch("[cFunDef(\"other\")]")),
        ("b.txt", &sketch("[cFore(\"i\")]")),
    ]);
    assert!(sandbox.run("explore a.txt in.c").exits(0).prints(r"bi \+= 4").stdout.contains(CODE));
    sandbox.run("explore b.txt in.c").exits(2).says("^b.txt:1:4: error: .*cFore");
}

#[test]
fn runaway_scripts_are_refused_at_their_line() {
    let cases = [
        format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("x = 1{}", " + 1".repeat(100_000)),
        format!("x = {}1", "-".repeat(100_000)),
        "def f(): f()\nf()".into(),
        "x = [0] * 1000000000".into(),
        "x = list(range(2000000000))".into(),
        "x = [1 for a in range(9000) for b in range(9000) if a < 0]".into(),
        "x = 'a'\nfor i in range(99): x += x".into(),
        "x = 'a'\nx *= 2000000000".into(),
        "x = ['a' * 100000]\nfor i in range(40): x = [x, x]\nx = str(x)".into(),
        "x = []\nx.append(x)\nMarks.add('m', x)".into(),
        "x = cFor()\nfor i in range(99): x = cOr([[x], [x]])".into(),
        "for i in range(99999): big_step('')".into(),
    ];
    for script in cases {
        replay(&script, "").exits(1).says(r"^s.star:\d+:\d+: error: .*(limit|nested|overflow|longer than)");
    }
}

#[test]
fn the_tvm_script_replays_with_either_tile_size() {
    let code = include_str!("../../examples/matmul/matmul.c").replace("1024", "128").replace("mm128", "mm1024");
    let sandbox = Sandbox::with(&[("in.c", &code), ("s.star", include_str!("../../examples/matmul/matmul-tvm.star"))]);
    for side in [32, 64] {
        let ran = sandbox.run(&format!("replay s.star in.c --set side={side} --verify --function mm1024"));
        ran.exits(0)
            .says("same after the big step \"Use every lane")
            .prints(&format!(r"(?s)omp parallel for.*bi \+= {side}"));
    }
}
