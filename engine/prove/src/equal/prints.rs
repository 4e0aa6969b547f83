//! Fingerprints: each expression as a polynomial, evaluated at a random point.
//!
//! Sums, products and selects are polynomial. Any other operation is a new variable, named by its operands'
//! fingerprints. Equal polynomials give equal values whatever the variables are, so equal fingerprints prove equality.

use super::field::{Element, ONE, ZERO};
use crate::{
    graph::{Graph, Id, Node},
    scalar::{Op, Scalar},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::BuildHasher;

/// For an integer, polynomials that have its value modulo 2⁸, 2¹⁶, 2³² and 2⁶⁴. For a real, the same one four times.
pub type Print = [Element; 4];

#[derive(Default)]
pub struct Prints {
    pub of: Vec<Print>,
    /// For each node, an earlier one that is known to be equal, or else itself.
    pub same: Vec<Id>,
    /// Whether anything but a longer chain of the same operation uses the node.
    is_seen: Vec<bool>,
    /// The first fingerprint of each integer, by its type and its polynomial at that width.
    widened: FxHashMap<(Scalar, Element), Print>,
    parities: FxHashMap<Id, u64>,
    inverses: FxHashMap<Element, Element>,
    pub work: i64,
}

fn code(op: Op) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(op)
}

fn level(ty: Scalar) -> usize {
    ty.size().ilog2() as usize
}

fn atom(op: Op, tag: u64, operands: &[Element]) -> Element {
    Element::atom([code(op), tag].into_iter().chain(operands.iter().map(|operand| operand.0)))
}

fn unordered(op: Op, tag: u64, a: Element, b: Element) -> Element {
    atom(op, tag, &[a.min(b), a.max(b)])
}

impl Prints {
    pub fn new(graph: &Graph, cone: &[Id], roots: impl Iterator<Item = Id>) -> Self {
        let mut is_seen = vec![false; graph.count() as usize];
        let users = cone.iter().map(|&user| &graph[user]);
        let operands =
            users.flat_map(|user| user.operands().iter().copied().filter(|&operand| graph[operand].op != user.op));
        operands.chain(roots).for_each(|id| is_seen[id as usize] = true);
        Self { of: vec![[ZERO; 4]; is_seen.len()], same: (0..graph.count()).collect(), is_seen, ..Self::default() }
    }

    pub fn are_equal(&self, a: Id, b: Id, ty: Scalar) -> bool {
        (level(ty)..4).any(|level| self.of[a as usize][level] == self.of[b as usize][level])
    }

    /// The node's operands have theirs already.
    pub fn add(&mut self, graph: &mut Graph, id: Id) {
        let node = graph[id];
        let operand = |position: usize| node.operands().get(position).map_or([ZERO; 4], |&id| self.of[id as usize]);
        let [a, b, c] = [0, 1, 2].map(operand);
        let takes_reals = node.operands().last().is_some_and(|&last| graph[last].ty.is_real());
        self.of[id as usize] = match node.op {
            Op::Input => [atom(node.op, u64::from(node.args[1]) << 8 | node.ty as u64, &[a[3]]); 4],
            Op::Undefined => [atom(node.op, 0, &[]); 4],
            Op::Junk => [atom(node.op, id.into(), &[]); 4],
            Op::Select => std::array::from_fn(|level| c[level] + a[3] * (b[level] - c[level])),
            _ if (node.ty.is_real() || takes_reals) && graph.is_relaxed => {
                [self.relaxed(graph, id, [a[3], b[3], c[3]]); 4]
            }
            Op::Min | Op::Max if graph.is_ordered(id) => [self.of_set(graph, id); 4],
            _ if node.ty.is_real() || takes_reals => [strict(graph, id, [a[3], b[3], c[3]]); 4],
            _ => self.integer(graph, id, a, b),
        };
    }

    fn relaxed(&mut self, graph: &mut Graph, id: Id, [a, b, c]: [Element; 3]) -> Element {
        let node = graph[id];
        match node.op {
            Op::Constant => match node.ty.real(node.constant().unwrap_or(0)) {
                value if value.is_finite() => Element::fraction(value),
                value => Element::bits(Scalar::F64, value.to_bits()),
            },
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Fma => a * b + c,
            Op::Div if b != ZERO => {
                self.work += 4;
                a * *self.inverses.entry(b).or_insert_with(|| b.inverse())
            }
            Op::Convert if node.ty.is_real() && graph[node.args[0]].ty.is_real() => a,
            Op::Convert if node.ty.is_real() => atom(node.op, is_huge(graph, node.args[0]).into(), &[a]),
            Op::Lt => atom(node.op, 2, &[a - b]),
            Op::Eq => atom(node.op, 2, &[(a - b).magnitude().0]),
            Op::Math(_) => atom(node.op, 0, &[a, b]),
            Op::Min | Op::Max => self.of_set(graph, id),
            _ => strict(graph, id, [a, b, c]),
        }
    }

    fn integer(&mut self, graph: &mut Graph, id: Id, a: Print, b: Print) -> Print {
        let node = graph[id];
        let each =
            |combine: &dyn Fn(Element, Element) -> Element| std::array::from_fn(|level| combine(a[level], b[level]));
        let number = |position: usize| node.operands().get(position).and_then(|&operand| graph.number(operand));
        let (left, right) = (number(0), number(1));
        // A polynomial does not tell a negative number from one of 2⁶³ or more.
        let huge = node.operands().iter().fold(0, |flags, &operand| 2 * flags + u64::from(is_huge(graph, operand)));
        let power = right.filter(|value| *value > 0 && value.count_ones() == 1).map(i128::trailing_zeros);
        let is_natural = !node.operands().is_empty() && graph.range(node.args[0]).0 >= 0;
        let shifted =
            |bits: u32| [atom(Op::Shr, 1 + (huge >> (node.operands().len() - 1)), &[a[3], Element(bits.into())]); 4];
        let low_bits = match node.op {
            Op::And => right.filter(|mask| *mask > 0 && (mask + 1).count_ones() == 1).map(i128::trailing_ones),
            Op::Rem if is_natural => power,
            _ => None,
        };
        match (node.op, low_bits) {
            (Op::Constant, _) => {
                let value = node.constant().unwrap_or(0) as i64;
                [value as i32 as i64, value as i32 as i64, value as i32 as i64, value]
                    .map(|value| Element::of(value.into()))
            }
            (Op::Not, _) => each(&|a, _| ONE - a),
            (Op::And, _) if node.ty == Scalar::Bool => each(&|a, b| a * b),
            (Op::Or, _) if node.ty == Scalar::Bool => each(&|a, b| a + b - a * b),
            (Op::Xor, _) if node.ty == Scalar::Bool => each(&|a, b| a + b - (a + a) * b),
            (Op::Add, _) => self.wrapped(node.ty, graph.is_exact(id), each(&|a, b| a + b)),
            (Op::Sub, _) => self.wrapped(node.ty, graph.is_exact(id), each(&|a, b| a - b)),
            (Op::Mul, _) => self.wrapped(node.ty, graph.is_exact(id), each(&|a, b| a * b)),
            (Op::Convert, _) => self.wrapped(node.ty, graph.is_exact(id), a),
            (Op::Xor, _) if right == Some(-1) => each(&|a, _| -a - ONE),
            (Op::Join, _) => each(&|a, b| a + b * Element(1 << (node.ty.bits() / 2))),
            (_, Some(bits)) if is_natural && graph.range(node.args[0]).1 >> bits == 0 => a,
            (_, Some(bits @ (8 | 16 | 32))) => self.wrapped(Scalar::integer((bits / 8).into(), false), false, a),
            (_, Some(bits)) => [atom(Op::Rem, 4 + u64::from(bits), &[a[3]]); 4],
            (Op::High, _) => shifted(node.ty.bits()),
            (Op::Shr, _) if let Some(bits @ 0..64) = right => shifted(bits as u32),
            (Op::Div, _) if is_natural && let Some(bits) = power => shifted(bits),
            (Op::Eq, _) => [atom(node.op, 0, &[(a[3] - b[3]).magnitude().0]); 4],
            (Op::Lt, _)
                if huge == 0
                    && let Some(bound @ ..0x7fff_ffff_ffff_ffff) = left =>
            {
                [ONE - atom(node.op, 0, &[b[3], Element::of(bound + 1)]); 4]
            }
            (Op::Xor, _) => {
                let parity = |operand: Id| {
                    self.parities.get(&self.same[operand as usize]).copied().unwrap_or(self.of[operand as usize][3].0)
                };
                let parity = parity(node.args[0]) ^ parity(node.args[1]);
                self.parities.insert(id, parity);
                [atom(node.op, parity, &[]); 4]
            }
            (Op::And | Op::Or | Op::Min | Op::Max, _) => [self.of_set(graph, id); 4],
            (Op::Shl, _) => [atom(node.op, node.ty as u64, &[a[3], b[3]]); 4],
            _ => [atom(node.op, huge << 8, &[a[3], b[3]]); 4],
        }
    }

    /// Above its own width, a result that may have wrapped round is a variable.
    fn wrapped(&mut self, ty: Scalar, is_exact: bool, mut print: Print) -> Print {
        let own = level(ty);
        if own == 3 {
            return print;
        }
        if !is_exact {
            let whole = atom(Op::Convert, 256 + ty as u64, &[print[own]]);
            print[own + 1..].fill(whole);
        }
        let first = *self.widened.entry((ty, print[own])).or_insert(print);
        print[own + 1..].copy_from_slice(&first[own + 1..]);
        print
    }

    /// A chain of `min`, `max`, `&` or `|` depends only on the set of its operands.
    fn of_set(&mut self, graph: &mut Graph, id: Id) -> Element {
        let root = graph[id];
        let is_unsigned = |node: &Node| matches!(node.ty, Scalar::U64 | Scalar::Pointer);
        let kind = |node: &Node| (node.op, node.ty.is_real(), is_unsigned(node), node.ty == Scalar::Bool);
        let tag = u64::from(is_unsigned(&root)) + 2 * u64::from(root.ty.is_real());
        if !self.is_seen[id as usize] {
            return unordered(root.op, 4 + tag, self.of[root.args[0] as usize][3], self.of[root.args[1] as usize][3]);
        }
        let (mut pending, mut seen, mut members) = (vec![id], FxHashSet::default(), vec![]);
        while let Some(next) = pending.pop() {
            self.work += 1;
            match kind(&graph[next]) == kind(&root) {
                true => pending.extend(
                    graph[next].operands().iter().map(|&it| self.same[it as usize]).filter(|&it| seen.insert(it)),
                ),
                false => members.push(next),
            }
        }
        let (least, greatest) = root.ty.range();
        let changes_nothing = |member: &Id| match (root.op, graph[*member].constant()) {
            (op, Some(bits)) if root.ty.is_real() => {
                graph[*member].ty.real(bits) == if op == Op::Min { f64::INFINITY } else { f64::NEG_INFINITY }
            }
            (Op::Min, _) => graph.number(*member) == Some(greatest),
            (Op::Max, _) => graph.number(*member) == Some(least),
            _ => false,
        };
        // Beside NaNs alone, an infinity is the result.
        let has_number = members.iter().any(|member| graph.is_ordered(*member) && !changes_nothing(member));
        let is_uniform = (graph.is_relaxed || !root.ty.is_real() || has_number)
            && seen.iter().all(|&inner| {
                root.ty.is_real() || graph[inner].op == Op::Constant || root.ty.contains(graph[inner].ty)
            });
        let members = members.iter().filter(|member| !(is_uniform && changes_nothing(member)));
        let mut prints: Vec<Element> = members.map(|&member| self.of[member as usize][3]).collect();
        prints.sort_unstable();
        prints.dedup();
        if let [only] = prints[..] { only } else { atom(root.op, tag, &prints) }
    }
}

fn is_huge(graph: &mut Graph, id: Id) -> bool {
    !graph[id].ty.is_real() && graph.range(id).1 > i64::MAX.into()
}

/// Only signs and the order of two operands can change without changing a bit.
fn strict(graph: &mut Graph, id: Id, [a, b, c]: [Element; 3]) -> Element {
    let Node { op, ty, args, .. } = graph[id];
    let ((size_a, sign_a), (size_b, sign_b), tag) = (a.magnitude(), b.magnitude(), 16 + ty as u64);
    match op {
        Op::Constant => Element::bits(ty, graph[id].constant().unwrap_or(0)),
        Op::Neg => -a,
        Op::Abs => atom(op, 0, &[size_a]),
        Op::Sub => unordered(Op::Add, tag, a, -b),
        Op::Mul => unordered(op, tag, size_a, size_b).negated_if(sign_a != sign_b),
        Op::Div => atom(op, tag, &[size_a, size_b]).negated_if(sign_a != sign_b),
        Op::Fma => atom(op, tag, &[unordered(op, tag, size_a, size_b).negated_if(sign_a != sign_b), c]),
        Op::Convert => atom(op, tag + 32 * u64::from(is_huge(graph, args[0])), &[a]),
        _ if op.commutes() => unordered(op, tag, a, b),
        _ => atom(op, tag, &[a, b]),
    }
}
