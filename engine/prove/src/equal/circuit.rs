//! Small expressions as Boolean circuits, for a SAT solver: tests, selects and bits, which polynomials do not capture.

use crate::scalar::{Op, Scalar};
use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

/// One node of an expression, whose operands come before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// Any value of the type. If it is known not to be negative, it has at most so many bits.
    Free(Scalar, Option<u32>),
    Constant(Scalar, u64),
    Apply(Op, Scalar, [usize; 3]),
}

pub enum Answer {
    Equal,
    /// With the value of each part.
    Differ(Vec<u64>),
    Unknown,
}

/// Whether a circuit can be made for the operation. `takes_reals` speaks of its last operand.
pub fn is_interpreted(op: Op, ty: Scalar, takes_reals: bool) -> bool {
    match op {
        Op::Select | Op::Bitcast | Op::Neg | Op::Abs | Op::Lt | Op::Le | Op::Eq | Op::Min | Op::Max => true,
        Op::Input | Op::Undefined | Op::Junk | Op::LeadingZeros | Op::TrailingZeros => false,
        _ => !ty.is_real() && !takes_reals,
    }
}

/// Gives up after so many conflicts.
struct Patience(i64);

impl Callbacks for Patience {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 -= i64::from(kind == ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.0 < 0
    }
}

/// The lowest first.
type Bits = Vec<Lit>;

struct Circuit {
    solver: Solver<Patience>,
    yes: Lit,
    gates: FxHashMap<(Lit, Lit, Lit), Lit>,
    parts: Vec<(Scalar, Bits)>,
}

/// Whether two parts are always equal, and how many gates and conflicts it took. Relaxed reals are never NaN.
pub fn compare(parts: &[Part], [a, b]: [usize; 2], is_relaxed: bool, conflicts: i64) -> (Answer, i64) {
    let mut solver = Solver::new(SolverOpts::default(), Patience(conflicts));
    let yes = Lit::new(solver.new_var_default(), true);
    let mut circuit = Circuit { solver, yes, gates: FxHashMap::default(), parts: vec![] };
    circuit.require(&[yes]);
    for part in parts {
        let built = circuit.part(*part, is_relaxed);
        circuit.parts.push(built);
        if circuit.gates.len() as i64 > 20 * conflicts {
            return (Answer::Unknown, circuit.gates.len() as i64);
        }
    }
    let equal = circuit.agree(a, b, is_relaxed);
    circuit.require(&[!equal]);
    let outcome = circuit.solver.solve_limited(&[]);
    let value = |bits: &Bits| {
        bits.iter().rev().fold(0, |value, &bit| value << 1 | u64::from(circuit.solver.value_lit(bit) == lbool::TRUE))
    };
    let answer = match () {
        () if outcome == lbool::FALSE => Answer::Equal,
        () if outcome == lbool::TRUE => {
            Answer::Differ(circuit.parts.iter().map(|(ty, bits)| ty.wrap(value(bits))).collect())
        }
        () => Answer::Unknown,
    };
    (answer, circuit.gates.len() as i64 + circuit.solver.num_propagations() as i64 / 8)
}

impl Circuit {
    fn require(&mut self, any: &[Lit]) {
        self.solver.add_clause_reuse(&mut any.to_vec());
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// The one gate that all others are made of.
    fn mux(&mut self, test: Lit, yes: Lit, no: Lit) -> Lit {
        let (truth, falsity) = (self.yes, !self.yes);
        let given = |bit: Lit, value: Lit| {
            if bit == test {
                value
            } else if bit == !test {
                !value
            } else {
                bit
            }
        };
        let (yes, no) = (given(yes, truth), given(no, falsity));
        match () {
            () if test == truth || yes == no => return yes,
            () if test == falsity => return no,
            () if (yes, no) == (truth, falsity) => return test,
            () if (yes, no) == (falsity, truth) => return !test,
            () if !test.sign() => return self.mux(!test, no, yes),
            () if self.gates.contains_key(&(test, yes, no)) => return self.gates[&(test, yes, no)],
            () => {}
        }
        let out = self.fresh();
        for clause in [
            [!test, !yes, out],
            [!test, yes, !out],
            [test, !no, out],
            [test, no, !out],
            [!yes, !no, out],
            [yes, no, !out],
        ] {
            self.require(&clause);
        }
        self.gates.insert((test, yes, no), out);
        out
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        self.mux(a.min(b), a.max(b), !self.yes)
    }

    fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        self.mux(a.min(b), !a.max(b), a.max(b))
    }

    fn any(&mut self, bits: &[Lit]) -> Lit {
        bits.iter().fold(!self.yes, |any, &bit| self.or(any, bit))
    }

    fn choose(&mut self, test: Lit, yes: &[Lit], no: &[Lit]) -> Bits {
        yes.iter().zip(no).map(|(&yes, &no)| self.mux(test, yes, no)).collect()
    }

    fn bitwise(&mut self, gate: fn(&mut Self, Lit, Lit) -> Lit, a: &[Lit], b: &[Lit]) -> Bits {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    fn same(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let differences = self.bitwise(Self::xor, a, b);
        !self.any(&differences)
    }

    fn add(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> Bits {
        let bit = |(&a, &b): (&Lit, &Lit)| {
            let differ = self.xor(a, b);
            let sum = self.xor(differ, carry);
            carry = self.mux(differ, carry, a);
            sum
        };
        a.iter().zip(b).map(bit).collect()
    }

    fn subtract(&mut self, a: &[Lit], b: &[Lit]) -> Bits {
        self.add(a, &b.iter().map(|&bit| !bit).collect::<Bits>(), self.yes)
    }

    fn negated_if(&mut self, test: Lit, a: &[Lit]) -> Bits {
        let flipped = self.bitwise(Self::xor, a, &vec![test; a.len()]);
        self.add(&flipped, &vec![!self.yes; a.len()], test)
    }

    /// As unsigned numbers.
    fn below(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        a.iter().zip(b).fold(!self.yes, |below, (&a, &b)| {
            let differ = self.xor(a, b);
            self.mux(differ, b, below)
        })
    }

    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Bits {
        let mut product = vec![!self.yes; a.len()];
        for (shift, &bit) in b.iter().enumerate() {
            let row = self.bitwise(Self::and, &a[..a.len() - shift], &vec![bit; a.len()]);
            let upper = self.add(&product[shift..], &row, !self.yes);
            product[shift..].copy_from_slice(&upper);
        }
        product
    }

    /// The quotient and the remainder, rounded towards zero.
    fn divide(&mut self, a: &[Lit], b: &[Lit], is_signed: bool) -> [Bits; 2] {
        let [sign_a, sign_b] = [a, b].map(|bits| if is_signed { bits[bits.len() - 1] } else { !self.yes });
        let (a, mut b) = (self.negated_if(sign_a, a), self.negated_if(sign_b, b));
        // The remainder is below the divisor, so it needs no more bits than that has.
        b.truncate(b.iter().rposition(|&bit| bit != !self.yes).map_or(1, |top| top + 1));
        b.push(!self.yes);
        let (mut quotient, mut rest) = (a.clone(), vec![!self.yes; b.len()]);
        for position in (0..a.len()).rev() {
            rest.pop();
            rest.insert(0, a[position]);
            let (fits, less) = (!self.below(&rest, &b), self.subtract(&rest, &b));
            (quotient[position], rest) = (fits, self.choose(fits, &less, &rest));
        }
        rest.resize(a.len(), !self.yes);
        let sign = self.xor(sign_a, sign_b);
        [self.negated_if(sign, &quotient), self.negated_if(sign_a, &rest)]
    }

    /// A shift that is out of range gives anything.
    fn shift(&mut self, mut bits: Bits, amount: &[Lit], fill: Lit, is_left: bool) -> Bits {
        let stages = bits.len().ilog2() as usize;
        for (stage, &is_on) in amount.iter().enumerate().take(stages) {
            let source = |at: usize| if is_left { at.checked_sub(1 << stage) } else { Some(at + (1 << stage)) };
            let moved: Bits =
                (0..bits.len()).map(|at| source(at).and_then(|at| bits.get(at).copied()).unwrap_or(fill)).collect();
            bits = self.choose(is_on, &moved, &bits);
        }
        let (is_outside, anything) = (self.any(&amount[stages..]), bits.iter().map(|_| self.fresh()).collect::<Bits>());
        self.choose(is_outside, &anything, &bits)
    }

    fn extended(&self, part: usize, width: usize) -> Bits {
        let (ty, bits) = &self.parts[part];
        let fill = if ty.is_signed() { bits[bits.len() - 1] } else { !self.yes };
        bits.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
    }

    fn is_nan(&mut self, bits: &[Lit]) -> Lit {
        let (digits, exponent) = bits[..bits.len() - 1].split_at(if bits.len() == 32 { 23 } else { 52 });
        let (has_digits, is_top) = (self.any(digits), self.same(exponent, &vec![self.yes; exponent.len()]));
        self.and(has_digits, is_top)
    }

    /// Unsigned numbers that are in the order of the parts, with -0 below 0.
    fn keys(&mut self, parts: [usize; 2]) -> [Bits; 2] {
        parts.map(|part| {
            let (ty, bits) = self.parts[part].clone();
            let mut key = if ty.is_real() { bits } else { self.extended(part, 65) };
            let sign = key.pop().unwrap_or(self.yes);
            if ty.is_real() {
                key = self.bitwise(Self::xor, &key, &vec![sign; key.len()]);
            }
            key.push(!sign);
            key
        })
    }

    fn test(&mut self, op: Op, a: usize, b: usize) -> Lit {
        let [x, y] = self.keys([a, b]);
        let holds = match op {
            Op::Lt => self.below(&x, &y),
            Op::Le => !self.below(&y, &x),
            _ => self.same(&x, &y),
        };
        if !self.parts[a].0.is_real() {
            return holds;
        }
        let [x, y] = [a, b].map(|part| self.parts[part].1.clone());
        let are_zeros = !self.any(&[&x[..x.len() - 1], &y[..y.len() - 1]].concat());
        let holds = self.mux(are_zeros, if op == Op::Lt { !self.yes } else { self.yes }, holds);
        let unordered = [self.is_nan(&x), self.is_nan(&y)];
        let unordered = self.any(&unordered);
        self.and(holds, !unordered)
    }

    fn agree(&mut self, a: usize, b: usize, is_relaxed: bool) -> Lit {
        let [(ty, x), (other, y)] = [a, b].map(|part| self.parts[part].clone());
        if ty != other && (ty.is_real() || other.is_real()) {
            return !self.yes;
        }
        if !ty.is_real() || is_relaxed {
            return self.test(Op::Eq, a, b);
        }
        let (same, nans) = (self.same(&x, &y), [self.is_nan(&x), self.is_nan(&y)]);
        let both = self.and(nans[0], nans[1]);
        self.or(same, both)
    }

    fn part(&mut self, part: Part, is_relaxed: bool) -> (Scalar, Bits) {
        let (Part::Free(ty, _) | Part::Constant(ty, _) | Part::Apply(_, ty, _)) = part;
        let (width, no) = (if ty == Scalar::Bool { 1 } else { ty.bits() as usize }, !self.yes);
        let mut bits = match part {
            Part::Free(_, most) => {
                (0..most.map_or(width, |most| width.min(most as usize))).map(|_| self.fresh()).collect()
            }
            Part::Constant(_, bits) => (0..width).map(|at| if bits >> at & 1 == 1 { self.yes } else { no }).collect(),
            Part::Apply(op, _, args) => self.apply(op, ty, width, args),
        };
        bits.resize(width, no);
        if is_relaxed && ty.is_real() && matches!(part, Part::Free(..)) {
            let is_nan = self.is_nan(&bits);
            self.require(&[!is_nan]);
        }
        (ty, bits)
    }

    fn apply(&mut self, op: Op, ty: Scalar, width: usize, args: [usize; 3]) -> Bits {
        let ([a, b, c], no) = (args.map(|arg| self.extended(arg, width)), !self.yes);
        match op {
            Op::Add => self.add(&a, &b, no),
            Op::Sub => self.subtract(&a, &b),
            Op::Mul => self.multiply(&a, &b),
            Op::Div | Op::Rem => self.divide(&a, &b, ty.is_signed())[usize::from(op == Op::Rem)].clone(),
            Op::Shl | Op::Shr => {
                let fill = if op == Op::Shr && ty.is_signed() { a[width - 1] } else { no };
                self.shift(a, &self.extended(args[1], 64), fill, op == Op::Shl)
            }
            Op::And => self.bitwise(Self::and, &a, &b),
            Op::Or => self.bitwise(Self::or, &a, &b),
            Op::Xor => self.bitwise(Self::xor, &a, &b),
            Op::Not => vec![!a[0]],
            Op::Neg => [&a[..width - 1], &[!a[width - 1]]].concat(),
            Op::Abs => a[..width - 1].to_vec(),
            Op::Join => [&a[..width / 2], &b[..width / 2]].concat(),
            Op::High => self.extended(args[0], 2 * width).split_off(width),
            Op::Select => self.choose(a[0], &b, &c),
            Op::Lt | Op::Le | Op::Eq => vec![self.test(op, args[0], args[1])],
            Op::Min | Op::Max => {
                let [x, y] = self.keys([args[0], args[1]]);
                let mut is_first = if op == Op::Min { self.below(&x, &y) } else { self.below(&y, &x) };
                if ty.is_real() {
                    let nans = [self.is_nan(&a), self.is_nan(&b)];
                    let unless_first_is_nan = self.or(nans[1], is_first);
                    is_first = self.and(!nans[0], unless_first_is_nan);
                }
                self.choose(is_first, &a, &b)
            }
            Op::Convert | Op::Bitcast => a,
            _ => unreachable!("{op:?} has no circuit"),
        }
    }
}
