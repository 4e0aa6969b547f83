//! What each constraint matches, and what is said when the matches are too few or too many.

use crate::sandbox::{Ran, Sandbox};

const CODE: &str = "\
typedef struct { double x, y; } vect;
struct bag { int size; vect items[8]; };
double scale(double v, int by);
double scale(double v, int by) { return v * by; }
void move(int n, vect *pos, struct bag *b, double **rows) {
  double cX = 1, cY;
  double coef = scale(cX, 3);
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 1; j < b->size; j += 2)
      sum += rows[i][j] * coef;
    if (sum > 0)
      pos[i].x = sum;
    else
      pos[i] = b->items[i];
  }
  cY = pos[0].y;
  while (n > 0)
    n--;
  for (int i = 0; i < 4; i++)
    rows[0][i] = cY;
}
void other(double *a) {
charge:
  a[0] = 2;
}
";

fn replay(script: &str) -> Ran {
    Sandbox::with(&[("in.c", CODE), ("s.star", script)]).run("replay s.star in.c")
}

#[test]
fn each_constraint_matches_its_terms() {
    let cases = [
        (r#"cFor("i")"#, "8:for 20:for"),
        (r#"cFor(""), cFor("")"#, "10:for"),
        (r#"cFors(["j", "k"])"#, "10:for"),
        (r#"cFor("i", body=[cPlusEq([cVar("sum")])])"#, "8:for"),
        (r#"cFor("i", body=[cStrict, cPlusEq()])"#, ""),
        (r#"cFor("", stop=[cVar("n")])"#, "8:for"),
        (r#"cFor("", start=[cInt(1)], step=[cInt(2)])"#, "10:for"),
        (r#"cFunBody("move"), cStrict, cFor("")"#, "8:for 20:for"),
        (r#"cFunDef("move"), dBody, cStrict, cWrite()"#, "17:write"),
        (r#"cForBody("i"), cStrict, cVarDef()"#, "9:declaration"),
        (r#"cWhile(cond=[cVar("n")])"#, "18:while"),
        (r#"cTopFunDef("scale")"#, "4:function"),
        (r#"cTopFunDefReg("m.*|o.*")"#, "5:function 23:function"),
        (r#"cTopFunDefAndDeclReg("sc.*")"#, "3:declaration 4:function"),
        (r#"cFun("scale")"#, "7:call"),
        (r#"cFuns(["scale", "free"]), dArg(1)"#, "7:int"),
        (r#"cCall("", args=[cVar("coef")])"#, ""),
        (r#"cReturn(), cVar("by")"#, "4:var"),
        (r#"cTypDef("vect")"#, "1:typedef"),
        (r#"cTypDef("bag")"#, "2:typedef"),
        (r#"cVarDefs(["coef", "sum"])"#, "7:declaration 9:declaration"),
        (r#"cVarDefReg("c.")"#, "6:declaration 6:declaration"),
        (r#"cVarDefReg("\\(coef\\|sum\\)"), cInit()"#, "7:call 9:int"),
        (r#"cVarDef("", body=[cCall()])"#, "7:declaration"),
        (r#"multi(cVarDef, ["sum", "coef"])"#, "7:declaration 9:declaration"),
        (r#"cVarReg("c[X-Z]")"#, "7:var 17:var 21:var"),
        (r#"cReadVar("cY")"#, "21:read"),
        (r#"cWriteVar("sum")"#, "11:write"),
        (r#"cWriteVar("n")"#, "19:write"),
        (r#"cWrite(typ="vect")"#, "15:write"),
        (r#"cWrite(rhs=[cVar("sum")])"#, "13:write"),
        (r#"cRead(typ="vect")"#, "15:read"),
        (r#"cArrayRead("rows")"#, "11:read"),
        (r#"cArrayRead("items")"#, "15:read"),
        (r#"cArrayWrite("pos")"#, "13:write 15:write"),
        (r#"cArrayWrite("", index=[cInt(0)])"#, "21:write 25:write"),
        (r#"cFieldRead("y", base=[cVar("pos")])"#, "17:read"),
        (r#"cFieldWrite(field="x")"#, "13:write"),
        (r#"cPlusEqVar("sum"), dRHS"#, "11:binary"),
        (r#"cIf(), dThen, cWrite()"#, "13:write"),
        (r#"cIf(cond=[cVar("sum")]), dElse, cWrite(), dLHS"#, "15:index"),
        (r#"cFor("j"), dForStop"#, "10:read"),
        (r#"cLabel("charge"), cWrite()"#, "25:write"),
        (r#"cOr([[cWhile()], [cIf()]])"#, "12:if 18:while"),
        (r#"cOr([[occLast, cFor("i")], [cIf()]])"#, "12:if 20:for"),
        (r#"cAnd([[cArrayWrite("pos")], [cFieldWrite()]])"#, "13:write"),
        (r#"cTarget([cFunDef("move"), cFor("j")]), cWrite()"#, "11:write"),
        (r#"sExpr("rows[i][j]*coef")"#, "11:binary"),
        (r#"sExpr("] * co", substr=True)"#, "11:binary"),
        (r#"sExprRegexp("pos\\[\\d\\]\\..")"#, "17:read"),
        (r#"sInstr("sum +=")"#, "11:write"),
        (r#"sInstr("n--;", substr=False)"#, "19:write"),
        (r#"sInstr("i < 4")"#, "20:for"),
        (r#"occFirst, cFor()"#, "8:for"),
        (r#"occIndex(1), cFor()"#, "10:for"),
        (r#"occLast, cFor()"#, "20:for"),
        (r#"cFor(), nbExact(3)"#, "8:for 10:for 20:for"),
    ];
    let list = "def say(target):\n    print(' '.join(['%d:%s' % (t.line, t.kind) for t in Target.resolve(target)]))\n";
    let calls: String = cases.iter().map(|(target, _)| format!("say([nbAny, {target}])\n")).collect();
    let said = replay(&format!("{list}{calls}")).exits(0).stderr;
    let wrong: Vec<_> = cases.iter().zip(said.lines()).filter(|((_, expected), found)| expected != found).collect();
    assert!(wrong.is_empty() && said.lines().count() == cases.len(), "{wrong:#?}");
}

#[test]
fn no_match_lists_the_candidates() {
    replay("\nMarks.add('m', [cFunDef('move'), cFor('k')])")
        .exits(1)
        .says(r#"^s.star:2:1: error: `Marks.add`: \[cFunDef\("move"\), cFor\("k"\)\] matches nothing"#)
        .says(r"line 8: for \(int i = 0; i < n; i\+\+\).*\n  line 10: for \(int j");
}

#[test]
fn a_wrong_number_of_matches_lists_them() {
    replay("Marks.add('m', [cFor('i')])")
        .exits(1)
        .says("matches 2 places, not one")
        .says(r"line 8: .*\n  line 20: ")
        .says("nbMulti");
    replay("Marks.add('m', [nbExact(3), cFor('i')])").exits(1).says("matches 2 places, not 3");
    replay("Marks.add('m', [occIndex(2), cFor('i')])").exits(1).says("no occurrence 2");
    replay("Marks.add('m', [nbMulti, cFor('k')])").exits(1).says("matches nothing");
    replay("Marks.add('m', [tAfter, cFor('j')])").exits(2).says("a place between statements");
}

#[test]
fn marks_follow_their_terms_and_leave_the_bytes_alone() {
    let ran = replay("Marks.add('m', [nbMulti, cWrite()])\nMarks.remove('m', [occFirst, cMark('m')])");
    assert_eq!(ran.exits(0).stdout, CODE);
    replay("Marks.add('m', [cFor('j')])\nVariable.rename([cFor('j')], into='k')\nprint(Target.one([cMark('m'), cFor()]).name)")
        .exits(0)
        .says("^k\n");
}

#[test]
fn positions_lie_between_statements() {
    let script = "
for place in [[tFirst, cFunDef('f')], [tLast, cFunBody('f')], [tBefore, cInt(2)], [tAfter, cWriteVar('b')]]:
    Instr.move([cWriteVar('c')], dest=place)
    print(*[statement.name for statement in Target.one([cFunDef('f')]).statements])";
    let code = "int a, b, c, d;\nvoid f(void) { a = 1; b = 2; c = 3; d = 4; }\n";
    let sandbox = Sandbox::with(&[("in.c", code), ("s.star", script)]);
    sandbox.run("replay s.star in.c").exits(0).says("^c a b d\na b d c\na c b d\na b c d\n");
}

#[test]
fn show_highlights_each_match() {
    replay("show([cArrayRead('rows')])")
        .exits(0)
        .says(r"1 match\n +\d+ \|( +)sum \+= rows\[i\]\[j\] \* coef;\n +\| +\^{10}\n");
    replay("show([cFor('k')])").exits(0).says("0 matches");
}

#[test]
fn a_saved_script_spells_a_target_for_every_term() {
    let walk = "def walk(t):\n    return [t] + [d for c in t.children for d in walk(c)]\nall_terms = walk(Target.one([]))[1:]\n";
    let mark = "for n, t in enumerate(all_terms):\n    Marks.add(str(n), t)\n";
    let check =
        "for n, t in enumerate(all_terms):\n    if str(n) not in t.marks:\n        fail(n, t)\nprint(len(all_terms))";
    let sandbox = Sandbox::with(&[("in.c", CODE), ("s.star", &format!("{walk}{mark}"))]);
    sandbox.run("replay s.star in.c --script saved.star").exits(0);
    let saved = sandbox.read("saved.star");
    assert!(saved.contains(r#"[cFunDef("move"), cFor("j")])"#), "{saved}");
    sandbox.write("again.star", format!("{saved}{walk}{check}"));
    sandbox.run("replay again.star in.c").exits(0).says(r"^\d{3}\n");
}
