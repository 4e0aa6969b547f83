//! Random integer expressions in a tiled loop keep their values, by the calculus's own evaluator.

use crate::arith::{Problem, Reach, RuleSet, Scope, tidy};
use fastrand::Rng;
use optitrust_ast::{BinOp, Function, IntType, Kind, Loop, Path, Term, UnOp, Var};

/// `for (long bi = 0; bi < n; bi += 8) for (int i = bi; i < min(bi + 8, n); i++)`, with more parameters.
struct Nest {
    vars: [Var; 6],
    scope: Scope,
}

impl Nest {
    fn new() -> Self {
        let types = [IntType::INT, IntType::LONG, IntType::INT, IntType::INT, IntType::LONG, IntType::UNSIGNED];
        let vars: [Var; 6] =
            std::array::from_fn(|at| Var::local(["n", "bi", "i", "x", "y", "u"][at], types[at].into()));
        let [n, bi, i, x, y, u] = &vars;
        let stop = Term::binary(BinOp::Min, Term::binary(BinOp::Add, Term::read(bi), Term::int(8)), Term::read(n));
        let inner = Loop::counting(i, Term::read(bi), stop, vec![Term::int(0)]);
        let outer = Loop { step: Term::int(8), ..Loop::counting(bi, Term::int(0), Term::read(n), vec![inner.into()]) };
        let params = [n, x, y, u].map(Var::clone).to_vec();
        let function = Function { var: n.clone(), params, body: Term::seq(vec![outer.into()]), is_static: false };
        let scope = Scope::at(&Term::statement(Kind::Function(function)), &Path(vec![0, 0, 3, 0, 3, 0]));
        Self { vars, scope }
    }

    fn expression(&self, depth: u32, random: &mut Rng) -> Term {
        use BinOp::*;
        let ops = [Add, Add, Add, Sub, Sub, Sub, Mul, Mul, Div, Rem, Min, Max, Lt, Le, Eq, BitAnd, Shr, Shl];
        let constant =
            |random: &mut Rng| Term::int([0, 1, 1, 2, 4, 8, 8, 16, -1, -8, 3, 2147483647][random.usize(..12)]);
        match if depth == 0 { random.u8(..3) } else { random.u8(..20) } {
            0 => constant(random),
            1 | 2 => Term::read(&self.vars[[0, 1, 1, 2, 2, 2, 3, 3, 4, 5][random.usize(..10)]]),
            3 => Term::unary(UnOp::Neg, self.expression(depth - 1, random)),
            4 => {
                let narrow = IntType { bits: 8, signed: false, name: "unsigned char" };
                let types = [IntType::INT, IntType::LONG, IntType::UNSIGNED_LONG, IntType::BOOL, narrow];
                self.expression(depth - 1, random).cast(&types[random.usize(..types.len())].into())
            }
            5 => Term::binary(FloorDiv, self.expression(depth - 1, random), Term::int(8)),
            6..9 => {
                Term::binary([Div, Rem, Mul][random.usize(..3)], self.expression(depth - 1, random), constant(random))
            }
            _ => {
                let (left, right) = (self.expression(depth - 1, random), self.expression(depth - 1, random));
                Term::binary(ops[random.usize(..ops.len())], left, right)
            }
        }
    }

    fn values(&self, random: &mut Rng) -> [i128; 6] {
        let mut any = |int: IntType| match random.u8(..3) {
            0 => [int.min(), int.max(), int.max() / 2][random.usize(..3)] + random.i128(-2..=2),
            _ => random.i128(-20..20),
        };
        let [n, x, y, u] = [IntType::INT, IntType::INT, IntType::LONG, IntType::UNSIGNED].map(|int| int.wrap(any(int)));
        let n = n.abs().clamp(1, i32::MAX.into());
        let i = [0, n - 1, random.i128(0..n)][random.usize(..3)];
        [n, i / 8 * 8, i, x, y, u]
    }

    fn evaluate(&self, term: &Term, values: &[i128; 6]) -> Option<i128> {
        let literal = |(var, value): (&Var, &i128)| (var.clone(), Term::new(Kind::Int(*value), var.ty().clone()));
        term.replace_vars(&Default::default(), &self.vars.iter().zip(values).map(literal).collect()).constant_value()
    }

    /// Returns how many of the expressions `rewrite` changed.
    fn compare(&self, count: u64, rewrite: impl Fn(&Term) -> Term) -> usize {
        let is_changed = |&seed: &u64| {
            let mut random = Rng::with_seed(seed);
            let old = self.expression(1 + seed as u32 % 4, &mut random);
            let new = rewrite(&old);
            assert!(new.ty().same_as(old.ty()), "seed {seed}");
            for _ in 0..if new.is(&old) { 0 } else { 12 } {
                let values = self.values(&mut random);
                if let Some(expected) = self.evaluate(&old, &values) {
                    assert_eq!(
                        self.evaluate(&new, &values),
                        Some(expected),
                        "seed {seed} at {values:?}:\n{old:?}\n{new:?}"
                    );
                }
            }
            !new.is(&old)
        };
        (0..count).filter(is_changed).count()
    }
}

#[test]
fn tidying_keeps_values_and_adds_no_overflow() {
    let nest = Nest::new();
    assert!(nest.compare(3000, |term| tidy(term, &nest.scope, &|_| false, Reach::All)) > 1000);
}

#[test]
fn searches_keep_values_and_their_chains_survive_as_text() {
    let (nest, rules) = (Nest::new(), RuleSet::default());
    let replayed = |term: &Term, search: &dyn Fn(&Problem) -> crate::arith::Chain| {
        let problem = Problem::new(term, &nest.scope, &|_| false, false).unwrap();
        let texts: Vec<String> = search(&problem).iter().map(|link| problem.write_link(link)).collect();
        let chain: Vec<_> = texts.iter().map(|text| problem.read_link(text).unwrap()).collect();
        problem.raise(&problem.check(&chain, &rules).unwrap()).unwrap()
    };
    assert!(nest.compare(150, |term| replayed(term, &|problem| problem.simplify(&rules))) > 50);
    assert!(nest.compare(100, |term| replayed(term, &|problem| problem.expand(&rules).unwrap_or_default())) > 30);
    assert!(nest.compare(100, |term| replayed(term, &|problem| problem.factor(&rules).unwrap_or_default())) > 30);
}
