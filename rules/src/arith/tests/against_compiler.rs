//! Each rule, at each of its types, against the C compiler.

use crate::arith::{
    Expr, Op, RuleSet, Ty,
    rule::{Holds, Instance, instantiate},
    safety::is_defined,
    syntax,
};
use fastrand::Rng;
use optitrust_ast::{BinOp, SourceFile};
use std::{fmt::Write, process::Command};

const SAMPLES: usize = 200;
const LEAST_SAMPLES: usize = 20;

const PRELUDE: &str = r#"#include <math.h>
#include <stdio.h>
#include <string.h>
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define floor_div(a, b) ((a) / (b) - ((a) % (b) < 0))
#define log2i(a) (63 - __builtin_clzl(a))
static double real(unsigned long bits) { double value; memcpy(&value, &bits, sizeof value); return value; }
static int equal(unsigned long a, unsigned long b) { return a == b; }
static int identical(double a, double b) { return isnan(a) ? isnan(b) : memcmp(&a, &b, sizeof a) == 0; }
static int near(double a, double b) { return fabs(a - b) <= 1e-4 * (1 + fabs(a)); }
int main(void) {
"#;

fn sample(ty: Ty, holds: Holds, random: &mut Rng) -> Expr {
    let sign = if random.u8(..3) == 0 { -1 } else { 1 };
    match (ty.as_int(), random.u8(..5)) {
        (Some(int), kind) => {
            let value = match kind {
                0 => [int.min(), int.max(), 0][random.usize(..3)] + random.i128(-1..=1),
                1 => sign * ((1 << random.u8(..int.bits)) - random.i128(0..=1)),
                2 => random.i128(int.min()..=int.max()) >> random.u8(..int.bits),
                _ => sign * random.i128(0..10),
            };
            Expr::int(int.wrap(value), ty)
        }
        (None, _) if holds == Holds::Relaxed => Expr::real(sign as f64 * (0.5 + 3.0 * random.f64()), ty),
        (None, kind) => {
            let edges = [0.0, 1.0, f64::INFINITY, f64::NAN, f64::MAX, 5e-324, f32::MAX.into(), 1.4e-45, 0.1];
            let value = match kind {
                0 | 1 => edges[random.usize(..edges.len())],
                2 => 2f64.powi(random.i32(-140..140)),
                3 => f64::from_bits(random.u64(..)),
                _ => random.f64(),
            };
            Expr::real(sign as f64 * value, ty)
        }
    }
}

/// For an expression of literals. The sanitizer would report a wrong yes.
fn has_value(expr: &Expr) -> bool {
    expr.parts().iter().filter(|part| *part.op() != Op::Log2).all(|part| {
        let operands: Vec<_> = part.args().iter().map(Expr::range).collect();
        part.ty().as_int().is_none_or(|int| is_defined(part.op(), int, &operands, || part.range().fits(int)))
    })
}

fn to_c(expr: &Expr) -> String {
    let args: Vec<String> = expr.args().iter().map(to_c).collect();
    match expr.op() {
        Op::Atom(id) => format!("v{id}"),
        Op::Int(_) | Op::Float(_) => format!("({})", syntax::print(expr, &[])),
        Op::Neg => format!("(-{})", args[0]),
        Op::Not => format!("(!{})", args[0]),
        Op::BitNot => format!("(~{})", args[0]),
        Op::Cast => format!("(({}){})", expr.ty().c_name(), args[0]),
        Op::Log2 => format!("log2i({})", args[0]),
        Op::Call(name) => format!("{name}({})", args.join(", ")),
        Op::Binary(op @ (BinOp::Min | BinOp::Max | BinOp::FloorDiv)) => format!("{}({})", op.symbol(), args.join(", ")),
        Op::Binary(op) => format!("({} {} {})", args[0], op.symbol(), args[1]),
    }
}

/// C that prints the rule's name if the sides differ, or why the rule is wrong already.
fn test_of(name: &str, rule: &Instance, random: &mut Rng) -> Result<String, &'static str> {
    let mut rows = vec![];
    for _ in 0..20 * SAMPLES {
        let values: Vec<Expr> =
            rule.variables.iter().map(|variable| sample(variable.ty(), rule.holds, random)).collect();
        if !rule.allows(&values) || !has_value(&instantiate(&rule.left, &values)) {
            continue;
        }
        match (has_value(&instantiate(&rule.right, &values)), rule.holds) {
            (false, Holds::Always) => return Err("may overflow"),
            (false, _) => continue,
            _ => {}
        }
        let bits = values.iter().map(|value| match *value.op() {
            Op::Int(value) => format!("{:#x}", value as u64),
            Op::Float(bits) => format!("{bits:#x}"),
            _ => unreachable!(),
        });
        rows.push(format!("{{{}}}", bits.collect::<Vec<_>>().join(",")));
        if rows.len() == SAMPLES {
            break;
        }
    }
    if rows.len() < LEAST_SAMPLES {
        return Err("is hardly tested");
    }
    let mut code =
        format!("{{ static const unsigned long data[][{}] = {{{}}};\n", rule.variables.len(), rows.join(","));
    writeln!(code, "for (int n = 0; n < {}; n++) {{", rows.len()).unwrap();
    for (id, variable) in rule.variables.iter().enumerate() {
        let decode = if variable.ty().is_float() { "real" } else { "" };
        writeln!(code, "volatile {} v{id} = {decode}(data[n][{id}]);", variable.ty().c_name()).unwrap();
    }
    let compare = match rule.holds {
        Holds::Relaxed => "near",
        _ if rule.left.ty().is_float() => "identical",
        _ => "equal",
    };
    let (left, right) = (to_c(&rule.left), to_c(&rule.right));
    Ok(format!("{code}if (!{compare}({left}, {right})) {{ puts(\"{name} differs\"); break; }} }} }}\n"))
}

fn faults(rules: &RuleSet, of_the_user: bool) -> Vec<String> {
    let (mut code, mut faults, mut random) = (PRELUDE.to_owned(), vec![], Rng::with_seed(7));
    for rule in rules.iter().filter(|rule| rule.is_trusted == of_the_user) {
        for instance in &rule.instances {
            match test_of(&rule.name, instance, &mut random) {
                Ok(test) => code += &test,
                Err(fault) => faults.push(format!("{} {fault}", rule.name)),
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (folder.path().join("rules.c"), folder.path().join("rules"));
    std::fs::write(&source, code + "}\n").unwrap();
    let flags = ["-w", "-ffp-contract=off", "-fsanitize=undefined", "-fno-sanitize-recover", "-lm", "-o"];
    assert!(Command::new("cc").arg(&source).args(flags).arg(&program).status().unwrap().success());
    let run = Command::new(&program).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    faults.extend(String::from_utf8_lossy(&run.stdout).lines().map(str::to_owned));
    faults.sort();
    faults.dedup();
    faults
}

#[test]
fn every_shipped_rule_agrees_with_the_compiler() {
    assert_eq!(faults(&RuleSet::default(), false), [""; 0]);
}

#[test]
fn planted_wrong_rules_are_caught() {
    let planted = "
        halve_negative: signed; a / 2 => a >> 1; always
        infinite: real; a - a => 0; always
        regroup: signed; a + b + c => a + (b + c); always
        signed_zero: real; a + 0 => a; always
        unordered: real; !(a < b) => a >= b; always
        wraps: unsigned; a * 2 / 2 => a; no_overflow
        wrong_algebra: real; a / (b + c) => a / b + a / c; relaxed";
    let mut rules = RuleSet::default();
    rules.add(&SourceFile::new("planted.rules", planted)).unwrap();
    let caught: Vec<String> =
        faults(&rules, true).iter().map(|fault| fault.split(' ').next().unwrap().into()).collect();
    assert_eq!(caught, ["halve_negative", "infinite", "regroup", "signed_zero", "unordered", "wraps", "wrong_algebra"]);
}
