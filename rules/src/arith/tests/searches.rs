//! What the searches find, and what the checker refuses.

use crate::arith::{Expr, Op, Problem, RuleSet, Scope, Shape, Ty, extract::cost, syntax, terms::Atoms};
use optitrust_ast::{BinOp, SourceFile, Term, Var};

/// An expression over variables `a` to `z` of one type.
fn problem(text: &str, ty: Ty, relaxed: bool) -> Problem {
    let (mut atoms, scope) = (Atoms::default(), Scope::default());
    for name in 'a'..='z' {
        atoms.lower(&Term::read(&Var::local(&name.to_string(), ty.to_type())), &scope);
    }
    let expr = syntax::parse(text).unwrap().typed(ty, &mut &atoms).unwrap();
    Problem::new(&atoms.raise(&expr).unwrap(), &scope, &|_| false, relaxed).unwrap()
}

fn simplified(text: &str, ty: Ty, relaxed: bool) -> String {
    let (problem, rules) = (problem(text, ty, relaxed), RuleSet::default());
    problem.show(&problem.check(&problem.simplify(&rules), &rules).unwrap())
}

#[test]
fn strict_floating_point_keeps_signed_zeros_and_rounding() {
    for kept in ["a + 0.0", "a * 0.0", "a - a", "a / 3.0", "a * b + a * c", "a + b - b", "a / a"] {
        assert_eq!(simplified(kept, Ty::Double, false), kept);
    }
    assert_eq!(simplified("(a * 1.0 - 0.0) / 4.0", Ty::Double, false), "a * 0.25");
}

#[test]
fn relaxed_floating_point_cancels_scale_factors() {
    assert_eq!(simplified("(s / t + t * (q / m * (f / (t * t * q / m)))) * t", Ty::Double, true), "s + f");
    assert_eq!(simplified("a * b + a * c", Ty::Double, true), "a * (b + c)");
}

#[test]
fn integers_are_regrouped_only_where_nothing_new_can_overflow() {
    assert_eq!(simplified("a * b + a * c", Ty::INT, false), "a * b + a * c");
    assert_eq!(simplified("a * b + a * c", Ty::UINT, false), "a * (b + c)");
    assert_eq!(simplified("a + 1 + b + 2", Ty::INT, false), "a + 1 + b + 2");
    assert_eq!(simplified("a + b - a + 0 * c", Ty::INT, false), "b");
    assert_eq!(simplified("a % 8", Ty::INT, false), "a % 8");
    assert_eq!(simplified("a % 8u", Ty::UINT, false), "a & 7u");
}

#[test]
fn a_shared_part_counts_once() {
    let cost_of = |text| cost(problem(text, Ty::Double, true).root()).0;
    assert!(cost_of("(a + b) * (a + b)") < cost_of("(a + b) * (b + a)"));
    assert_eq!(simplified("(a + b) * (b + a)", Ty::Double, false), "(a + b) * (a + b)");
}

#[test]
fn a_shape_gives_horners_form() {
    let x = || Shape::Operand(Box::new(|term| term.as_read().is_some_and(|var| var.name() == "x")));
    let step = |inner| {
        let product = Shape::Operation(Op::Binary(BinOp::Mul), vec![inner, x()]);
        Shape::Operation(Op::Binary(BinOp::Add), vec![product, Shape::Any])
    };
    let (shape, rules) = (step(step(step(Shape::Any))), RuleSet::default());
    let text = "d + c * x - b * x * x + a * x * x * x";
    let relaxed = problem(text, Ty::Double, true);
    let horner = relaxed.check(&relaxed.reshape(&shape, &rules).unwrap(), &rules).unwrap();
    assert_eq!(relaxed.show(&horner), "((a * x + -b) * x + c) * x + d");
    assert!(problem(text, Ty::Double, false).reshape(&shape, &rules).is_none());
}

#[test]
fn a_large_expression_stops_at_the_limit_with_the_same_result_each_time() {
    let letter = |at: usize| char::from(b'a' + (at * 7 % 11) as u8);
    let terms: Vec<String> =
        (0..13).map(|at| format!("({} + {}) * {} * x", letter(at), letter(at + 3), letter(at * 2))).collect();
    let text = terms.join(" + ");
    let first = simplified(&text, Ty::Double, true);
    assert!(first.len() < text.len());
    assert_eq!(first, simplified(&text, Ty::Double, true));
}

#[test]
fn the_checker_refuses_links_that_do_not_hold() {
    let refusal = |text: &str, ty, link: &str| {
        let problem = problem(text, ty, false);
        let checked = problem.read_link(link).and_then(|link| problem.check(&[link], &RuleSet::default()));
        checked.map(|expr: Expr| problem.show(&expr)).unwrap_err().message
    };
    assert!(refusal("a + b", Ty::INT, "add_commute: a - b").contains("does not turn"));
    assert!(refusal("a + b", Ty::INT, "ring: a - b").contains("does not turn"));
    assert!(refusal("a + b", Ty::INT, "fold: 3").contains("does not turn"));
    assert!(refusal("a % 8", Ty::INT, "rem_to_mask: a & 8 - 1").contains("does not turn"));
    assert!(refusal("a + b", Ty::INT, "add_commute at 0.1: b + a").contains("has no part"));
    assert!(refusal("a + b", Ty::INT, "magic: b + a").contains("no rule is named"));
    assert!(refusal("a + b", Ty::INT, "add_commute: b + z").contains("no operand `z`"));
    assert!(refusal("a + b + c", Ty::INT, "add_associate: a + (b + c)").contains("`b + c` may overflow"));
    assert!(refusal("a + b", Ty::INT, "div_rem at 0: a / b * b + a % b").contains("`a / b` may overflow or trap"));
    assert!(refusal("a + b + c", Ty::Double, "add_associate: a + (b + c)").contains("rounding"));
    assert!(refusal("a + b + c", Ty::Double, "ring: a + (b + c)").contains("rounding"));
}

#[test]
fn a_bad_rule_is_located_and_explained() {
    for (line, reason) in [
        ("halve real; a / 2 => a * 0.5; always", "name and a colon"),
        ("r: complex; a => a; always", "is no type"),
        ("r: int; a * 0 => b; always", "`b` does not appear"),
        ("r: int; a + => a; always", "expected an operand"),
        ("r: real; a % 2 => a; always", "cannot be applied"),
        ("r: real; a + 0 => a; no_overflow", "when it holds for `float`"),
        ("r: int; a * 0 <=> 0; always", "same variables"),
        ("add_zero: int; a + 0 => a; always", "already a rule"),
    ] {
        let error =
            RuleSet::default().add(&SourceFile::new("my.rules", format!("\u{feff}# mine\r\n{line}\r\n"))).unwrap_err();
        assert!(error.message.contains(reason), "{error}");
        assert_eq!(error.labels[0].span.line(), 2);
    }
}
