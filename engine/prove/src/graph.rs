//! Expressions over the inputs, each stored once, so that equal expressions have equal numbers.
//!
//! An integer node stands for its mathematical value, so a conversion that keeps every value makes no node.

use crate::scalar::{self, Op, Scalar, Trouble};
use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHashSet};

/// A node's position, which is after those of its operands. 0 is no node.
pub type Id = u32;

/// It depends on an input that is not a named integer.
const DATA: u8 = 1;
/// It is a test that depends on an undefined value.
const JUNK: u8 = 2;
/// The reference always computes it, so it does not overflow.
const EXACT: u8 = 4;
/// It is a real that is 0.0 or more, or a NaN.
const UNSIGNED: u8 = 8;
/// It is a real that is neither a NaN nor -0.0.
const ORDERED: u8 = 16;

#[derive(Clone, Copy)]
pub struct Node {
    pub op: Op,
    pub ty: Scalar,
    flags: u8,
    /// The operands, or what tells one leaf from another.
    pub args: [Id; 3],
    /// The first node whose newest operand this is. That one is not in the table, which saves most look-ups.
    user: Id,
}

impl Node {
    pub fn operands(&self) -> &[Id] {
        match self.op {
            Op::Constant | Op::Undefined | Op::Junk => &[],
            Op::Input => &self.args[..1],
            _ => &self.args[..self.args.iter().take_while(|&&id| id != 0).count()],
        }
    }

    pub fn constant(&self) -> Option<u64> {
        (self.op == Op::Constant).then(|| u64::from(self.args[0]) | u64::from(self.args[1]) << 32)
    }
}

pub struct Graph {
    nodes: Vec<Node>,
    table: HashTable<(Id, u32)>,
    ranges: Vec<(i128, i128)>,
    /// The answers of [`Self::over_hole`].
    pub(crate) filled: FxHashMap<[Id; 3], Option<Id>>,
    /// Reals follow the algebra of real numbers.
    pub is_relaxed: bool,
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }
}

impl Graph {
    pub fn new(is_relaxed: bool) -> Self {
        let nothing = Node { op: Op::Junk, ty: Scalar::Bool, flags: 0, args: [0; 3], user: 0 };
        Self { nodes: vec![nothing], table: HashTable::new(), ranges: vec![], filled: FxHashMap::default(), is_relaxed }
    }

    pub fn count(&self) -> Id {
        self.nodes.len() as Id
    }

    #[inline]
    fn intern(&mut self, op: Op, ty: Scalar, args: [Id; 3], flags: u8, newest: Id) -> Id {
        let id = self.count();
        let is_it = |node: &Node| node.args == args && node.op == op && node.ty == ty;
        match self[newest].user {
            0 if newest != 0 => self.nodes[newest as usize].user = id,
            user if user != 0 && is_it(&self[user]) => return user,
            _ => {
                let words = u64::from(args[0]) << 32 | u64::from(args[1]);
                let short = (scalar::mix(words, u64::from(args[2]) << 8 | ty as u64) >> 32) as u32;
                let spread = |short: u32| u64::from(short) << 32 | u64::from(short);
                let nodes = &self.nodes;
                let known = self.table.find(spread(short), |it| it.1 == short && is_it(&nodes[it.0 as usize]));
                if let Some(known) = known {
                    return known.0;
                }
                self.table.insert_unique(spread(short), (id, short), |it| spread(it.1));
            }
        }
        self.nodes.push(Node { op, ty, flags, args, user: 0 });
        id
    }

    #[inline]
    fn make(&mut self, op: Op, ty: Scalar, args: [Id; 3]) -> Id {
        let flags = (self[args[0]].flags | self[args[1]].flags | self[args[2]].flags) & !(EXACT | UNSIGNED | ORDERED);
        let flags = if ty.is_real() { flags | self.signs(op, args) } else { flags };
        self.intern(op, ty, args, flags, args[0].max(args[1]).max(args[2]))
    }

    /// Which of `UNSIGNED` and `ORDERED` an operation on reals has.
    fn signs(&self, op: Op, [a, b, c]: [Id; 3]) -> u8 {
        let unsigned = |id: Id| self[id].flags & UNSIGNED;
        match op {
            Op::Abs => UNSIGNED,
            Op::Mul if a == b => UNSIGNED,
            Op::Add | Op::Mul | Op::Div => unsigned(a) & unsigned(b),
            Op::Min | Op::Max if self.keeps_order(a, b) || self.keeps_order(b, a) => ORDERED,
            Op::Select => unsigned(b) & unsigned(c),
            Op::Convert => unsigned(a),
            Op::Math(_) if op.is_math("sqrt") => unsigned(a),
            _ => 0,
        }
    }

    /// Whether `kept < taken ? taken : kept` is `fmax` of the two, and likewise for `fmin`.
    fn keeps_order(&self, taken: Id, kept: Id) -> bool {
        self[kept].flags & ORDERED != 0 && self[taken].flags & (UNSIGNED | ORDERED) != 0
    }

    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Id {
        let ty = match ty.number(bits) {
            _ if ty.is_real() => ty,
            0 | 1 => Scalar::Bool,
            value if value > i64::MAX.into() => Scalar::U64,
            _ => Scalar::I64,
        };
        let flags = match ty.is_real().then(|| ty.real(bits)) {
            Some(real) if real.is_nan() => UNSIGNED,
            Some(real) if real.is_sign_positive() => UNSIGNED | ORDERED,
            Some(real) if real != 0.0 => ORDERED,
            _ => 0,
        };
        self.intern(Op::Constant, ty, [bits as u32, (bits >> 32) as u32, 0], flags, 0)
    }

    pub fn integer(&mut self, value: i64) -> Id {
        self.constant(Scalar::I64, value as u64)
    }

    /// What the cell at `address` holds before the function's call number `round`.
    pub fn input(&mut self, ty: Scalar, address: Id, round: u32, is_data: bool) -> Id {
        self.intern(Op::Input, ty, [address, round, 0], if is_data { DATA } else { 0 }, address)
    }

    /// `site` is the instruction that read it.
    pub fn undefined(&mut self, ty: Scalar, site: u32) -> Id {
        self.intern(Op::Undefined, ty, [site, 0, 0], DATA, 0)
    }

    pub fn junk(&mut self, site: u32) -> Id {
        self.intern(Op::Junk, Scalar::Bool, [site, self.count(), 0], DATA | JUNK, 0)
    }

    pub fn has_data(&self, id: Id) -> bool {
        self[id].flags & DATA != 0
    }

    /// Whether it is a real that is neither a NaN nor -0.0.
    pub fn is_ordered(&self, id: Id) -> bool {
        self[id].flags & ORDERED != 0
    }

    pub fn assume_exact(&mut self, id: Id) {
        self.nodes[id as usize].flags |= EXACT;
    }

    pub fn number(&self, id: Id) -> Option<i128> {
        self[id].constant().filter(|_| !self[id].ty.is_real()).map(|bits| self[id].ty.number(bits))
    }

    /// The nodes that the roots depend on, operands first.
    pub fn cone(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut is_in = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|root| is_in[root as usize] = true);
        for id in (1..self.count()).rev() {
            if is_in[id as usize] {
                self[id].operands().iter().for_each(|&operand| is_in[operand as usize] = true);
            }
        }
        (1..self.count()).filter(|&id| is_in[id as usize]).collect()
    }

    fn folded(&mut self, ty: Scalar, value: Result<u64, Trouble>) -> Id {
        match value {
            Ok(bits) | Err(Trouble::Overflow(bits)) => self.constant(ty, bits),
            Err(_) => self.undefined(ty, 0),
        }
    }

    /// `ty` is that of the operands.
    #[inline]
    pub fn binary(&mut self, op: Op, ty: Scalar, a: Id, b: Id) -> Id {
        if op == Op::Join {
            return self.join(ty, a, b);
        }
        if op.compares()
            && ty == Scalar::F64
            && let Some((a, b)) = self.as_float(a).and_then(|a| Some((a, self.as_float(b)?)))
        {
            return self.binary(op, Scalar::F32, a, b);
        }
        if (self[a].op == Op::Select || self[b].op == Op::Select)
            && let Some(spread) = self.over_select(op, ty, a, b)
        {
            return spread;
        }
        self.plain(op, ty, a, b)
    }

    /// One half may be undefined while the other is of use.
    fn join(&mut self, ty: Scalar, low: Id, high: Id) -> Id {
        let whole = self[high].args[0];
        match self[low].constant().zip(self[high].constant()) {
            Some((low, high)) => self.folded(ty, scalar::binary(Op::Join, ty, low, high)),
            None if self[high].constant() == Some(0) => low,
            None if (self[high].op, self[high].ty) == (Op::High, ty.half())
                && self.unary(Op::Convert, ty.half(), whole) == low =>
            {
                whole
            }
            None => self.make(Op::Join, ty, [low, high, 0]),
        }
    }

    /// Moves an operation into a select between constants, so that masks and factors read as branches.
    fn over_select(&mut self, op: Op, ty: Scalar, a: Id, b: Id) -> Option<Id> {
        let is_bitwise = matches!(op, Op::And | Op::Or | Op::Xor);
        let identity = match op {
            Op::Mul if ty.is_real() => Some(ty.whole(1)),
            Op::Add if ty.is_real() => Some(ty.sign_bit()),
            _ => None,
        };
        let is_simple = |node: &Node| {
            let arms = [1, 2].map(|arm| self[node.args[arm]].constant());
            arms.iter().all(Option::is_some) || identity.is_some() && arms.contains(&identity)
        };
        let shares = is_bitwise && self[a].op == self[b].op && self[a].args[0] == self[b].args[0];
        let chosen = [a, b].into_iter().find(|&id| self[id].op == Op::Select && (shares || is_simple(&self[id])))?;
        let test = self[chosen].args[0];
        let [yes, no] = [true, false].map(|side| {
            let (a, b) = (self.given(a, test, side), self.given(b, test, side));
            self.plain(op, ty, a, b)
        });
        Some(self.select(if op.compares() { Scalar::Bool } else { ty }, test, yes, no))
    }

    fn given(&self, id: Id, test: Id, side: bool) -> Id {
        let node = &self[id];
        if node.op == Op::Select && node.args[0] == test { node.args[2 - usize::from(side)] } else { id }
    }

    #[inline]
    fn plain(&mut self, op: Op, ty: Scalar, mut a: Id, mut b: Id) -> Id {
        let rank = |id: Id| (self[id].op == Op::Constant, id);
        if op.commutes() && rank(a) > rank(b) {
            (a, b) = (b, a);
        }
        let result = if op.compares() { Scalar::Bool } else { ty };
        let simpler = match (self[a].constant(), self[b].constant()) {
            (Some(x), Some(y)) => return self.folded(result, scalar::binary(op, ty, x, y)),
            (_, constant) if ty.is_real() => self.real_identity(op, ty, a, b, constant),
            (_, constant) => self.integer_identity(op, ty, a, b, constant),
        };
        if let Some(simpler) = simpler {
            return simpler;
        }
        if let Some(poison) = [a, b].into_iter().find(|&id| self[id].op == Op::Undefined) {
            return self.undefined(result, self[poison].args[0]);
        }
        let on_truths = self[a].ty == Scalar::Bool && self[b].ty == Scalar::Bool;
        match op {
            Op::Le if !ty.is_real() || self.is_relaxed => {
                let greater = self.plain(Op::Lt, ty, b, a);
                self.not(greater)
            }
            Op::And | Op::Or | Op::Xor if on_truths => self.make(op, Scalar::Bool, [a, b, 0]),
            _ => self.make(op, result, [a, b, 0]),
        }
    }

    /// Each of these keeps every bit.
    #[inline]
    fn real_identity(&mut self, op: Op, ty: Scalar, a: Id, b: Id, constant: Option<u64>) -> Option<Id> {
        let Some(bits) = constant else {
            return (a == b && op == Op::Add).then(|| {
                let two = self.constant(ty, ty.whole(2));
                self.plain(Op::Mul, ty, a, two)
            });
        };
        let value = ty.real(bits);
        let has_exact_inverse = value.to_bits() << 12 == 0 && (1e-30..1e30).contains(&value.abs());
        match op {
            Op::Mul | Op::Div if value == 1.0 => Some(a),
            Op::Mul if value == -1.0 => Some(self.unary(Op::Neg, ty, a)),
            Op::Add if bits == ty.sign_bit() => Some(a),
            Op::Sub if bits == 0 => Some(a),
            Op::Div if has_exact_inverse => {
                let inverse = self.constant(ty, ty.rounded(1.0 / value));
                Some(self.plain(Op::Mul, ty, a, inverse))
            }
            _ if value == 2.0 && op.is_math("pow") => Some(self.plain(Op::Mul, ty, a, a)),
            _ => None,
        }
    }

    fn integer_identity(&mut self, op: Op, ty: Scalar, a: Id, b: Id, constant: Option<u64>) -> Option<Id> {
        let is_truth = self[a].ty == Scalar::Bool;
        let is_full = constant == Some(if is_truth { 1 } else { ty.wrap(u64::MAX) });
        Some(match (op, constant) {
            (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr, Some(0)) | (Op::Mul | Op::Div, Some(1)) => a,
            (Op::Mul | Op::And, Some(0)) => b,
            (Op::And, _) if is_full => a,
            (Op::Or, _) if is_full => b,
            (Op::Eq, Some(1)) if is_truth => a,
            (Op::Eq, Some(0)) | (Op::Xor, Some(1)) if is_truth => self.not(a),
            (Op::Shl, Some(shift)) if shift < u64::from(ty.bits()) - 1 => {
                let factor = self.integer(1 << shift);
                self.plain(Op::Mul, ty, a, factor)
            }
            (Op::And | Op::Or | Op::Min | Op::Max, _) if a == b => a,
            (Op::Eq | Op::Le | Op::Lt, _) if a == b && self[a].op != Op::Undefined => {
                self.integer((op != Op::Lt).into())
            }
            _ => return None,
        })
    }

    pub fn not(&mut self, a: Id) -> Id {
        self.unary(Op::Not, Scalar::Bool, a)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.plain(Op::And, Scalar::Bool, a, b)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        self.plain(Op::Or, Scalar::Bool, a, b)
    }

    /// `ty` is that of the result.
    pub fn unary(&mut self, op: Op, ty: Scalar, a: Id) -> Id {
        let node = self[a];
        if let Some(bits) = node.constant() {
            return self.folded(ty, scalar::unary(op, node.ty, ty, bits));
        }
        let inner = node.args[0];
        // The bits of a real take the signed type of a mask, and then come back.
        let is_return = |id: Id| {
            op == Op::Convert
                && self[self[id].args[0]].op == Op::Bitcast
                && ty.raw() == node.ty.raw()
                && !ty.is_real()
                && !node.ty.is_real()
        };
        let undoes = |id: Id| self[id].op == Op::Constant || self[id].op == op && (op == Op::Bitcast || is_return(id));
        match (op, node.op) {
            (_, Op::Undefined) => self.undefined(ty, inner),
            (Op::Convert, _) if ty.contains(node.ty) => a,
            (Op::Convert, Op::Join) if !ty.is_real() && ty.size() < node.ty.size() => self.unary(op, ty, inner),
            (Op::High, _) if ty.contains(node.ty) => self.integer(0),
            (Op::High, Op::Join) if node.ty.half() == ty => node.args[1],
            (Op::Not, Op::Not) | (Op::Neg, Op::Neg) => inner,
            (Op::Bitcast, Op::Bitcast) if self[inner].ty == ty => inner,
            (Op::Bitcast, _) if let Some(real) = self.without_sign(ty, a) => self.unary(Op::Abs, ty, real),
            (Op::Convert, Op::Convert) if !ty.is_real() && !node.ty.is_real() && !self[inner].ty.is_real() => {
                if ty.size() <= node.ty.size() { self.unary(op, ty, inner) } else { self.make(op, ty, [a, 0, 0]) }
            }
            (Op::Convert, _) if ty == Scalar::F32 && node.ty == Scalar::F64 => {
                self.narrowed(a).unwrap_or_else(|| self.make(op, ty, [a, 0, 0]))
            }
            (_, Op::Select) if undoes(node.args[1]) && undoes(node.args[2]) => {
                let [yes, no] = [1, 2].map(|arm| self.unary(op, ty, node.args[arm]));
                self.select(ty, inner, yes, no)
            }
            (Op::Convert, _) if node.ty == Scalar::Bool => {
                let [yes, no] = [1, 0].map(|value| self.constant(ty, ty.whole(value)));
                self.select(ty, a, yes, no)
            }
            _ => self.make(op, ty, [a, 0, 0]),
        }
    }

    /// The real of which these are the bits with the sign cleared, as vectors spell `fabs`.
    fn without_sign(&self, ty: Scalar, bits: Id) -> Option<Id> {
        let bare = |id: Id| {
            let is_same_bits = |own: &Node| !own.ty.is_real() && own.ty.size() == ty.size();
            let (node, inner) = (&self[id], self[id].args[0]);
            if node.op == Op::Convert && is_same_bits(node) && is_same_bits(&self[inner]) { &self[inner] } else { node }
        };
        let masked = Some(bare(bits)).filter(|own| ty.is_real() && own.op == Op::And)?;
        let whole = Some(bare(masked.args[0])).filter(|own| own.op == Op::Bitcast)?.args[0];
        (self[masked.args[1]].constant() == Some(ty.sign_bit() - 1) && self[whole].ty == ty).then_some(whole)
    }

    /// The `float` with the same value as a `double`.
    fn as_float(&mut self, id: Id) -> Option<Id> {
        let node = self[id];
        match node.constant().map(f64::from_bits) {
            Some(value) => {
                (f64::from(value as f32) == value).then(|| self.constant(Scalar::F32, Scalar::F32.rounded(value)))
            }
            None => (node.op == Op::Convert && self[node.args[0]].ty == Scalar::F32).then_some(node.args[0]),
        }
    }

    /// One operation on floats, done in `double` and rounded, is that operation in `float`.
    fn narrowed(&mut self, id: Id) -> Option<Id> {
        let Node { op, args: [a, b, c], .. } = self[id];
        match op {
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Min | Op::Max => {
                let (a, b) = (self.as_float(a)?, self.as_float(b)?);
                Some(self.binary(op, Scalar::F32, a, b))
            }
            Op::Select => {
                let (yes, no) = (self.as_float(b)?, self.as_float(c)?);
                Some(self.select(Scalar::F32, a, yes, no))
            }
            _ if matches!(op, Op::Neg | Op::Abs) || ["sqrt", "floor", "ceil"].iter().any(|name| op.is_math(name)) => {
                let a = self.as_float(a)?;
                Some(self.unary(op, Scalar::F32, a))
            }
            _ => self.as_float(id),
        }
    }

    pub fn fma(&mut self, ty: Scalar, mut args: [Id; 3]) -> Id {
        args[..2].sort_unstable();
        match args.into_iter().find(|&id| self[id].op == Op::Undefined) {
            Some(poison) => poison,
            None => self.make(Op::Fma, ty, args),
        }
    }

    pub fn select(&mut self, ty: Scalar, test: Id, yes: Id, no: Id) -> Id {
        let (yes, no) = (self.assuming(yes, test, true), self.assuming(no, test, false));
        self.plain_select(ty, test, yes, no)
    }

    pub(crate) fn plain_select(&mut self, ty: Scalar, test: Id, yes: Id, no: Id) -> Id {
        let condition = self[test];
        let (yes, no) = (self.given(yes, test, true), self.given(no, test, false));
        match condition.op {
            Op::Constant => return if condition.args[0] != 0 { yes } else { no },
            _ if yes == no => return yes,
            Op::Not => return self.plain_select(ty, condition.args[0], no, yes),
            Op::Undefined => return self.undefined(ty, condition.args[0]),
            _ if condition.flags & JUNK != 0 => return self.undefined(ty, self.first_junk(test)),
            Op::Lt if self.only_improves_on([condition.args[0], condition.args[1]], yes, no) => return yes,
            Op::And if let Some(value) = self.over_hole(ty, test, yes, no) => return value,
            Op::Lt if !ty.is_real() || self.is_relaxed => match [condition.args[0], condition.args[1]] {
                pair if pair == [yes, no] => return self.plain(Op::Min, ty, yes, no),
                pair if pair == [no, yes] => return self.plain(Op::Max, ty, yes, no),
                _ => {}
            },
            Op::Lt | Op::Le if self.keeps_order(yes, no) => match [condition.args[0], condition.args[1]] {
                pair if pair == [yes, no] => return self.plain(Op::Min, ty, yes, no),
                pair if pair == [no, yes] => return self.plain(Op::Max, ty, yes, no),
                _ => {}
            },
            _ => {}
        }
        if self[yes].op == Op::Undefined && self[no].op == Op::Undefined {
            return yes;
        }
        if self[yes].ty == Scalar::Bool && self[no].ty == Scalar::Bool {
            let opposite = self.not(test);
            let known = |id: Id, side: bool| match id {
                _ if id == test => Some(side),
                _ if id == opposite => Some(!side),
                _ => self[id].constant().map(|bits| bits != 0),
            };
            return match (known(yes, true), known(no, false)) {
                (Some(yes), Some(no)) if yes == no => self.integer(yes.into()),
                (Some(yes), Some(_)) => [opposite, test][usize::from(yes)],
                (Some(true), _) => self.or(test, no),
                (Some(false), _) => self.and(opposite, no),
                (_, Some(true)) => self.or(opposite, yes),
                (_, Some(false)) => self.and(test, yes),
                _ => self.make(Op::Select, Scalar::Bool, [test, yes, no]),
            };
        }
        self.joined_masks(ty, test, yes, no).unwrap_or_else(|| self.make(Op::Select, ty, [test, yes, no]))
    }

    /// A choice among two constants stays one select, however many tests lead to it.
    fn joined_masks(&mut self, ty: Scalar, test: Id, yes: Id, no: Id) -> Option<Id> {
        let (inner, constant) = if self[yes].op == Op::Select { (self[yes], no) } else { (self[no], yes) };
        let [own, first, second] = inner.args;
        let is_mask = inner.op == Op::Select && [first, second].iter().all(|&arm| self[arm].op == Op::Constant);
        (is_mask && [first, second].contains(&constant)).then_some(())?;
        let reaches = if constant == no { test } else { self.not(test) };
        let (differs, other) = if constant == second { (own, first) } else { (self.not(own), second) };
        let both = self.and(reaches, differs);
        Some(self.select(ty, both, other, constant))
    }

    /// Where the undefined value was read, on which a test depends.
    fn first_junk(&self, mut id: Id) -> u32 {
        while let Some(&operand) = self[id].operands().iter().find(|&&operand| self[operand].flags & JUNK != 0) {
            id = operand;
        }
        self[id].args[0]
    }

    /// The inputs and undefined values that a node depends on.
    pub fn leaves(&self, root: Id) -> Vec<Id> {
        let (mut pending, mut seen, mut leaves) = (vec![root], FxHashSet::default(), vec![]);
        while let Some(id) = pending.pop() {
            if matches!(self[id].op, Op::Input | Op::Undefined | Op::Junk) {
                leaves.push(id);
            }
            pending.extend(self[id].operands().iter().filter(|&&operand| seen.insert(operand)));
        }
        leaves
    }

    /// An input that a node depends on, found by taking the newest operand at each step.
    pub fn last_input(&self, mut id: Id) -> Id {
        while let Some(&operand) = self[id].operands().iter().filter(|&&it| self[it].op != Op::Constant).max() {
            id = operand;
        }
        id
    }

    /// Bounds on an integer.
    pub fn range(&mut self, id: Id) -> (i128, i128) {
        while self.ranges.len() <= id as usize {
            let next = self.ranges.len() as Id;
            let whole = self[next].ty.range();
            let range = self.unwrapped(next).filter(|range| whole.0 <= range.0 && range.1 <= whole.1);
            self.ranges.push(range.unwrap_or(whole));
        }
        self.ranges[id as usize]
    }

    /// Whether the value of an arithmetic node or a conversion is the one that unbounded integers would give.
    pub fn is_exact(&mut self, id: Id) -> bool {
        let range = self.range(id);
        self[id].flags & EXACT != 0 || self.unwrapped(id) == Some(range)
    }

    fn unwrapped(&self, id: Id) -> Option<(i128, i128)> {
        let node = &self[id];
        if node.ty.is_real() || node.operands().first().is_some_and(|&first| self[first].ty.is_real()) {
            return None;
        }
        let range = |position: usize| self.ranges[node.args[position] as usize];
        let span = |values: [i128; 4]| Some((values.into_iter().min()?, values.into_iter().max()?));
        let (a, b) = match node.op {
            Op::Constant => return self.number(id).map(|value| (value, value)),
            Op::Input | Op::Undefined | Op::Junk => return None,
            _ => (range(0), range(1)),
        };
        match node.op {
            Op::Convert => Some(a),
            Op::Add => Some((a.0 + b.0, a.1 + b.1)),
            Op::Sub => Some((a.0 - b.1, a.1 - b.0)),
            Op::Mul => {
                span([a.0.checked_mul(b.0)?, a.0.checked_mul(b.1)?, a.1.checked_mul(b.0)?, a.1.checked_mul(b.1)?])
            }
            Op::Div if b.0 > 0 => span([a.0 / b.0, a.0 / b.1, a.1 / b.0, a.1 / b.1]),
            Op::Rem if b.0 > 0 => Some((if a.0 < 0 { 1 - b.1 } else { 0 }, b.1 - 1)),
            Op::Shr if b.0 >= 0 && b.1 < 64 => span([a.0 >> b.0, a.0 >> b.1, a.1 >> b.0, a.1 >> b.1]),
            Op::And => [a, b].into_iter().filter(|it| it.0 >= 0).map(|it| (0, it.1)).min(),
            Op::Or | Op::Xor if a.0 >= 0 && b.0 >= 0 => Some((0, (2 << a.1.max(b.1).max(1).ilog2()) - 1)),
            Op::Min => Some((a.0.min(b.0), a.1.min(b.1))),
            Op::Max => Some((a.0.max(b.0), a.1.max(b.1))),
            Op::Select => span([b.0, b.1, range(2).0, range(2).1]),
            Op::LeadingZeros | Op::TrailingZeros => Some((0, 64)),
            _ => None,
        }
    }
}
