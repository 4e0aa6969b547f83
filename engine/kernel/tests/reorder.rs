//! The check of reorderings, against code and maps that no step should build. Each wrong one stands beside a right one.

use optitrust_ast::{BinOp, Kind, Loop, Result, Term, Type, Var};
use optitrust_c::{Build, load};
use optitrust_kernel::{
    Edit, Options, Program,
    reorder::{Piece, Reordering, Source, with_index},
};
use std::sync::Arc;

/// The function `kernel`, whose statements are all to be replaced.
struct Case {
    program: Program,
    old: Vec<Term>,
}

impl Case {
    fn new(statements: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("input.c");
        let text = format!("void kernel(int n, int m, int *restrict a, int *restrict b) {{\n{statements}\n}}\n");
        std::fs::write(&path, text).unwrap();
        let program = Program::new(Arc::new(load(&path, &Build::standard().unwrap()).unwrap()), Options::default());
        let old = program.function_named("kernel").unwrap().child(0).statements().to_vec();
        Self { program, old }
    }

    /// The first loop.
    fn header(&self) -> &Loop {
        self.old[0].as_loop().unwrap()
    }

    /// C for the start of the first loop's body.
    fn parse(&self, text: &str) -> Term {
        self.program.parse_at(text, self.header().body.statements()[0].id()).unwrap()
    }

    /// A loop over a new `long`, and the piece that runs the first loop's body in it, with `value` for the old index.
    /// In `value`, `i` is the new index.
    fn new_loop(&self, start: &str, stop: &str, step: i128, value: &str) -> (Term, Piece) {
        let (old, index) = (self.header(), Var::local("k", Type::long()));
        let value = with_index(&self.parse(value), &old.index, &Term::read(&index));
        let value = value.rewrite(&mut |part| is_narrowing(part).then(|| part.child(0).clone()));
        let body = with_index(&old.body.duplicate(), &old.index, &retyped(&value));
        let piece = Piece::body(&old.body, &body, vec![retyped(&value)]);
        let comparison = if step > 0 { BinOp::Lt } else { BinOp::Gt };
        let header = Loop::counting(&index, self.parse(start), self.parse(stop), vec![]);
        (Loop { comparison, step: Term::int(step), body, ..header }.into(), piece)
    }

    fn check(&self, new: Vec<(Term, Piece)>) -> Result<Program> {
        let (code, pieces) = new.into_iter().unzip();
        self.replace(code, pieces, false)
    }

    fn replace(&self, code: Vec<Term>, pieces: Vec<Piece>, is_trusted: bool) -> Result<Program> {
        let new = Reordering { code, pieces, consequence: "reverse it".into(), ..Reordering::default() };
        let source = Source::new(&self.program, self.old[0].id(), self.old.len())?;
        let (outcome, _) =
            Edit::apply(&self.program, "test", is_trusted, true, |edit| edit.reorder().replace(&source, new));
        outcome.map(|(program, _)| program)
    }

    /// The first loop, with these of its statements alone.
    fn part(&self, positions: &[usize]) -> (Term, Piece) {
        let header = self.header();
        let old = Vec::from_iter(positions.iter().map(|position| header.body.statements()[*position].clone()));
        let new = self.old[0].with_loop(|header| header.body = Term::seq(old.clone())).duplicate();
        let piece = Piece::new(&old, new.child(3).statements(), vec![Term::read(&new.declared()[0])]);
        (new, piece)
    }
}

fn is_narrowing(term: &Term) -> bool {
    matches!(term.kind(), Kind::Cast(operand) if operand.as_read().is_some())
}

/// The arithmetic with the types that its operands now give it.
fn retyped(term: &Term) -> Term {
    match term.kind() {
        Kind::Binary(op, left, right) => Term::binary(*op, retyped(left), retyped(right)),
        _ => term.clone(),
    }
}

#[track_caller]
fn assert_accepted(outcome: Result<Program>) {
    match outcome {
        Ok(program) => assert!(program.assumptions().is_empty(), "it needs a guard"),
        Err(refusal) => panic!("refused: {refusal:?}"),
    }
}

#[track_caller]
fn assert_refused(outcome: Result<Program>, reason: &str) {
    let Err(refusal) = outcome else { panic!("accepted, where it should say: {reason}") };
    assert!(format!("{refusal:?}").contains(reason), "{refusal:?}");
}

const MAP: &str = "for (int i = 0; i < n; i++) a[i] += i;";
const SCAN: &str = "for (int i = 1; i < n; i++) a[i] += a[i - 1];";

#[test]
fn no_iteration_is_dropped() {
    let case = Case::new(MAP);
    assert_accepted(case.check(vec![case.new_loop("1", "n + 1L", 1, "i - 1")]));
    assert_refused(case.check(vec![case.new_loop("1", "n", 1, "i - 1")]), "left out");
    assert_refused(case.check(vec![case.new_loop("0", "n", 2, "i")]), "left out");
    assert_accepted(case.check(vec![case.new_loop("0", "n", 2, "i"), case.new_loop("1", "n", 2, "i")]));
    assert_refused(case.check(vec![]), "would be lost");
}

#[test]
fn no_iteration_is_added() {
    let case = Case::new(MAP);
    assert_refused(case.check(vec![case.new_loop("0", "n + 1L", 1, "i")]), "added");
    assert_refused(case.check(vec![case.new_loop("0", "n", 1, "i - 1")]), "added");
    assert_refused(case.check(vec![case.new_loop("0", "1", 1, "i"), case.new_loop("1", "n", 1, "i")]), "added");
}

#[test]
fn no_iteration_is_repeated() {
    let case = Case::new(MAP);
    assert_refused(case.check(vec![case.new_loop("0", "n", 1, "i"), case.new_loop("1", "n", 2, "i")]), "twice");
    assert_refused(case.check(vec![case.new_loop("0", "2L * n", 1, "i / 2")]), "twice");
    assert_accepted(case.check(vec![case.new_loop("0", "2L * n", 2, "i / 2")]));
}

#[test]
fn copies_cover_the_loop_in_its_order() {
    let case = Case::new("for (int i = 1; i < 4; i++) a[i] += a[i - 1];");
    let copies = |values: &[i128]| {
        let copy = |&value: &i128| {
            let body = with_index(&case.header().body.duplicate(), &case.header().index, &Term::int(value));
            (body.clone(), Piece::body(&case.header().body, &body, vec![Term::int(value)]))
        };
        case.check(values.iter().map(copy).collect())
    };
    assert_accepted(copies(&[1, 2, 3]));
    assert_refused(copies(&[1, 2]), "left out");
    assert_refused(copies(&[1, 3]), "left out");
    assert_refused(copies(&[1, 2, 3, 4]), "added");
    assert_refused(copies(&[1, 2, 2, 3]), "twice");
    assert_refused(copies(&[2, 3, 1]), "dependence through `a`");
}

#[test]
fn the_body_is_the_old_one_under_the_map() {
    let case = Case::new(MAP);
    let (code, piece) = case.new_loop("1", "n + 1L", 1, "i - 1");
    let index = Term::read(&code.declared()[0]);
    let changed = |change: &mut dyn FnMut(&Term) -> Option<Term>| {
        let piece = Piece::new(&piece.old, &piece.new, piece.indices.clone());
        case.check(vec![(code.with_loop(|header| header.body = header.body.rewrite(&mut |part| change(part))), piece)])
    };
    assert_accepted(changed(&mut |_| None));
    let mut unshifted = |part: &Term| matches!(part.kind(), Kind::Binary(BinOp::Sub, ..)).then(|| index.duplicate());
    assert_refused(changed(&mut unshifted), "has changed");
    let mut subtracts = |part: &Term| match part.kind() {
        Kind::Set { place, value, .. } => Some(place.clone().update(Some(BinOp::Sub), value.clone())),
        _ => None,
    };
    assert_refused(changed(&mut subtracts), "has changed");
    let extra = case.parse("b[0] = 1");
    assert_refused(case.replace(vec![code.clone(), extra], vec![piece], false), "is new");
}

#[test]
fn dependences_keep_their_order() {
    let (map, scan) = (Case::new(MAP), Case::new(SCAN));
    assert_accepted(map.check(vec![map.new_loop("n - 1L", "-1", -1, "i")]));
    assert_refused(scan.check(vec![scan.new_loop("n - 1L", "0", -1, "i")]), "dependence through `a`");
    // The new loop counts up, and the map turns it round.
    assert_accepted(map.check(vec![map.new_loop("1", "n + 1L", 1, "n - i")]));
    assert_refused(scan.check(vec![scan.new_loop("1", "n", 1, "n - i")]), "dependence through `a`");

    let case = Case::new("for (int i = 0; i < n; i++) { a[i] = i; b[i] = a[i]; }");
    assert_accepted(case.check(vec![case.part(&[0]), case.part(&[1])]));
    assert_refused(case.check(vec![case.part(&[1]), case.part(&[0])]), "dependence through `a`");
    assert_refused(case.check(vec![case.part(&[1, 0])]), "in their order");
}

#[test]
fn trust_stands_for_the_order_alone() {
    let case = Case::new(SCAN);
    let trusted = |(code, piece)| case.replace(vec![code], vec![piece], true);
    assert_accepted(trusted(case.new_loop("n - 1L", "0", -1, "i")));
    assert_refused(trusted(case.new_loop("n - 1L", "1", -1, "i")), "left out");
}

#[test]
fn no_bound_overflows_or_traps() {
    let case = Case::new(MAP);
    let shifted = |stop, by: &str| case.check(vec![case.new_loop(by, stop, 1, &format!("i - {by}"))]);
    assert_accepted(shifted("n + 2147483647L", "2147483647"));
    assert_refused(shifted("n + 2147483647", "2147483647"), "might overflow or trap");
    assert_refused(shifted("n + 9223372036854775807", "9223372036854775807"), "might overflow or trap");
    // This overflows for one size only, which is left to the original code.
    assert_eq!(shifted("n + 1", "1").ok().map(|program| program.assumptions().len()), Some(1));
    for stop in ["n + 0 * (n / m)", "n + 0 * b[0]", "n + 0 * m++"] {
        assert_refused(case.check(vec![case.new_loop("0", stop, 1, "i")]), "might overflow or trap");
    }
}

#[test]
fn no_index_overflows() {
    let case = Case::new("for (int i = 0; i < 128; i++) a[i] = 0;");
    let over = |bits| {
        let index = Var::local("k", optitrust_ast::IntType { bits, ..optitrust_ast::IntType::INT }.into());
        let body = with_index(&case.header().body, &case.header().index, &Term::read(&index));
        let piece = Piece::body(&case.header().body, &body, vec![Term::read(&index)]);
        case.check(vec![(case.old[0].with_loop(|header| (header.index, header.body) = (index, body)), piece)])
    };
    assert_accepted(over(16));
    assert_refused(over(8), "might overflow or trap");
}

#[test]
fn a_start_that_changes_is_computed_once() {
    let case = Case::new("for (int i = m; i < n; i++) { m = 0; a[i] = 1; }");
    assert_accepted(case.check(vec![case.part(&[0, 1])]));
    assert_refused(case.check(vec![case.part(&[0]), case.part(&[1])]), "dependence through `m`");
}

#[test]
fn variables_and_jumps_stay_in_their_piece() {
    let case = Case::new("for (int i = 0; i < n; i++) { if (a[i]) continue; b[i] = 1; }");
    assert_refused(case.check(vec![case.part(&[0]), case.part(&[1])]), "`continue` would skip");
    let case = Case::new("for (int i = 0; i < n; i++) { int old = a[i]++; b[i] = old; }");
    assert_refused(case.check(vec![case.part(&[0]), case.part(&[1])]), "cannot leave the loop");

    let again = |case: &Case| {
        let (code, piece) = case.part(&[0, 1]);
        case.check(vec![case.part(&[0]), (code, Piece { constants: vec![piece.old[0].id()], ..piece })])
    };
    assert_refused(again(&case), "would run again");
    assert_accepted(again(&Case::new("for (int i = 0; i < n; i++) { int old = a[i]; b[i] = old; }")));
}

#[test]
fn a_step_cannot_vouch_for_a_parallel_loop() {
    let case = Case::new(SCAN);
    let (code, piece) = case.part(&[0]);
    let code = code.with_loop(|header| (header.mode.simd, header.mode.trusted) = (true, true));
    assert_refused(case.check(vec![(code, piece)]), "nobody has vouched");
}
