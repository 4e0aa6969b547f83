//! The state of one loop's vectors, and the operations on vectors and masks.

use super::functions::made_whole;
use crate::{helpers::Helpers, tiles::index};
use optitrust_analysis::{Access, Base, Certain, Proof, Region, Symbol, Writes, is_speculable};
use optitrust_ast::{
    BinOp, Directive, IntType, Kind, Loop, LoopMode, NodeId, Signature, Storage, Term, Type, TypeKind, UnOp, Var,
};
use optitrust_kernel::Program;
use std::collections::{BTreeMap, BTreeSet};

/// The lanes that the code under way runs for. Each is all ones or all zeros.
#[derive(Clone, PartialEq)]
pub struct Mask {
    /// `None` stands for all lanes.
    pub lanes: Option<Var>,
    /// Some iteration gets here, so what is the same in all may be computed.
    pub is_reached: bool,
}

/// The lanes that have not left a loop, and those of them that have not left its current iteration.
pub struct Exits {
    pub running: Option<Var>,
    pub going: Option<Var>,
}

pub struct Lanes<'a> {
    pub program: &'a Program,
    pub region: &'a Region,
    pub helpers: &'a Helpers<'a>,
    pub proof: Proof,
    /// By the place that they are made through.
    pub accesses: BTreeMap<NodeId, &'a Access>,
    /// Other iterations of the function's loops may be running at the same time.
    pub has_threads: bool,
    /// The code under way will share its blocks with that of an earlier vector.
    pub is_further_copy: bool,
    pub index: Var,
    pub symbol: Symbol,
    pub count: usize,
    /// The bytes of the widest number, and of a mask's lane.
    size: i128,
    /// The index in the first lane.
    pub first: Term,
    /// What the body assigns after its declaration.
    pub assigned: BTreeSet<Var>,
    /// For the variables that differ between lanes.
    pub vectors: BTreeMap<Var, Var>,
    /// The mask under which each of those was declared.
    pub scopes: BTreeMap<Var, Option<Var>>,
    /// The pointers and integers that are computed from the index again wherever they are used.
    pub formulas: BTreeMap<Var, Term>,
    /// The indices of the inner loops that all lanes run alike.
    pub uniform_indices: BTreeSet<Var>,
    /// Of the blocks under way, from the outermost, with the lanes that run each.
    pub certain: Vec<(Certain, Mask)>,
    /// The vectors that stand for places.
    pub held: BTreeMap<NodeId, Var>,
    /// Tests that structures have no padding, where the vectors rely on it.
    pub layouts: Vec<Term>,
    /// The inner loops round the code under way.
    pub depth: usize,
    /// The depth of each operation that tests the mask lane by lane.
    pub single_lanes: Vec<usize>,
    pub mask: Mask,
    pub exits: Vec<Exits>,
    pub code: Vec<Term>,
    names: usize,
}

/// The type that a vector's lane has for a number of this type.
pub fn lane_of(ty: &Type) -> Option<Type> {
    match ty.as_int() {
        _ if ty.is_watched() => None,
        Some(int) if int.bits == 1 => Some(integer(1)),
        Some(int) => (int.bits <= 64).then(|| int.into()),
        None => ty.as_float().filter(|_| matches!(ty.size(), Some(4 | 8))).map(Type::from),
    }
}

/// The signed type of so many bytes.
pub fn integer(bytes: i128) -> Type {
    match bytes {
        1 => IntType { bits: 8, signed: true, name: "signed char" }.into(),
        2 => IntType { bits: 16, signed: true, name: "short" }.into(),
        4 => Type::int(),
        _ => Type::long(),
    }
}

pub fn lane_type(vector: &Term) -> Type {
    if let TypeKind::Vector(lane, _) = vector.ty().kind() { lane.clone() } else { vector.ty().clone() }
}

pub fn lane_bytes(vector: &Term) -> i128 {
    lane_type(vector).size().unwrap_or(8)
}

pub fn lane(vector: &Var, at: Term) -> Term {
    lane_in(Term::read(vector), at).get()
}

/// The place of one lane.
pub fn lane_in(vector: Term, at: Term) -> Term {
    let ty = lane_type(&vector);
    Term::new(Kind::Index(vector, at), ty)
}

/// Whether the integer is computed from variables alone.
fn is_index(term: &Term) -> bool {
    term.descendants().all(|part| !part.is_place() || part.as_var().is_some())
}

impl<'a> Lanes<'a> {
    pub fn new(
        program: &'a Program,
        region: &'a Region,
        term: &Term,
        helpers: &'a Helpers,
        proof: &Proof,
    ) -> Option<Self> {
        fn widest(program: &Program, term: &Term) -> i128 {
            let own =
                Some(term).filter(|term| term.ty().is_arithmetic()).and_then(|term| term.ty().size()).unwrap_or(4);
            match term.kind() {
                _ if term.constant_value().is_some() => 4,
                _ if let Some((operand, _)) = made_whole(program, term) => widest(program, operand),
                Kind::Index(..) | Kind::Deref(_) | Kind::Field(..) | Kind::AddressOf(_) => own,
                Kind::Let(var, _) if var.ty().is_pointer() => 4,
                Kind::For(header) => widest(program, &header.body),
                // Steps give indices the type `long`, which a cast then narrows.
                Kind::Cast(operand)
                    if operand.ty().as_int().is_some() && operand.span().is_none() && is_index(operand) =>
                {
                    own
                }
                _ => term.children().into_iter().map(|part| widest(program, part)).fold(own, i128::max),
            }
        }
        let header = term.as_loop()?;
        let size = widest(program, &header.body).clamp(4, 8);
        let count = Some(program.options().vector_bytes / size as usize).filter(|count| *count >= 2)?;
        Some(Self {
            program,
            region,
            helpers,
            proof: proof.share(),
            accesses: region.accesses_in(term).iter().map(|access| (access.term.id(), access)).collect(),
            has_threads: true,
            is_further_copy: false,
            index: header.index.clone(),
            symbol: region.level(term)?.index.clone(),
            count,
            size,
            first: Term::int(0),
            assigned: Writes::of([&header.body]).vars,
            vectors: BTreeMap::new(),
            scopes: BTreeMap::new(),
            formulas: BTreeMap::new(),
            uniform_indices: BTreeSet::new(),
            certain: vec![],
            held: BTreeMap::new(),
            layouts: vec![],
            depth: 0,
            single_lanes: vec![],
            mask: Mask { lanes: None, is_reached: true },
            exits: vec![],
            code: vec![],
            names: 0,
        })
    }

    /// As many lanes along an inner loop, from the index `first`.
    pub fn along(&self, inner: &Term, first: Term) -> Option<Self> {
        let own = Self::new(self.program, self.region, inner, self.helpers, &self.proof)?;
        Some(Self { count: self.count, size: self.size, names: self.names, first, ..own })
    }

    /// Whether the variable keeps its first value, and no pointer reaches it.
    pub fn is_fixed(&self, var: &Var) -> bool {
        self.region.variables().is_register(var) && !self.assigned.contains(var)
    }

    /// Whether each iteration has a copy of its own of what is accessed.
    pub fn is_local(&self, access: &Access) -> bool {
        matches!(access.location.base, Base::Object { depth, .. } if depth >= self.symbol.depth())
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        self.helpers.fresh_name(&format!("{stem}{}", self.names))
    }

    pub fn vector_of(&self, lane: &Type) -> Type {
        TypeKind::Vector(lane.unqualified(), self.count).into()
    }

    pub fn varies(&self, term: &Term) -> bool {
        let varies =
            |var: &Var| *var == self.index || self.vectors.contains_key(var) || self.formulas.contains_key(var);
        term.descendants().filter_map(Term::as_var).any(varies)
    }

    /// The statements that `write` adds.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self) -> Option<()>) -> Option<Vec<Term>> {
        let (outer, mask) = (std::mem::take(&mut self.code), self.mask.clone());
        let outcome = write(self);
        self.mask = mask;
        let inner = std::mem::replace(&mut self.code, outer);
        outcome.map(|()| inner)
    }

    pub fn declared(&mut self, stem: &str, value: Term) -> Var {
        let var = Var::local(&self.fresh(stem), value.ty().unqualified());
        self.code.push(Term::declare(&var, Some(value)));
        var
    }

    /// The value as a variable, so that it can be used again.
    pub fn named(&mut self, stem: &str, value: Term) -> Term {
        if value.as_read().is_some() { value } else { Term::read(&self.declared(stem, value)) }
    }

    pub fn zeros(&self, lane: &Type) -> Term {
        Term::new(Kind::Aggregate(vec![Term::int(0)]), self.vector_of(lane))
    }

    /// A number in all lanes. Subtracting zero keeps the sign of a negative zero.
    pub fn spread(&self, number: Term, lane: &Type) -> Term {
        match number.without_casts().constant_value() {
            Some(0) => self.zeros(lane),
            _ => Term::binary(BinOp::Sub, number.converted(lane), self.zeros(lane)).with_type(self.vector_of(lane)),
        }
    }

    /// A value that is the same in all lanes, computed only if one of them does.
    pub fn uniform(&mut self, value: &Term) -> Term {
        match self.mask.lanes.clone().filter(|_| !self.mask.is_reached && !is_speculable(value)) {
            Some(mask) => {
                Term::conditional(self.any(Term::read(&mask)), value.duplicate(), Term::int(0)).converted(value.ty())
            }
            None => value.duplicate(),
        }
    }

    /// Converts each lane. gcc 12 has instructions only for a step to the same, half or twice the width.
    pub fn converted(&self, vector: Term, to: &Type) -> Term {
        let (from, bytes, wanted) = (lane_type(&vector), lane_bytes(&vector), to.size().unwrap_or(8));
        let step = |vector: Term, to: &Type| {
            let signature = Signature { result: self.vector_of(to), params: vec![], variadic: true };
            let function =
                Var::new(optitrust_c::CONVERT_VECTOR, TypeKind::Function(signature).into(), Storage::Function, None);
            Term::call(Term::var(&function), vec![vector])
        };
        match (from.as_int(), to.as_int()) {
            _ if from.same_as(to) => vector,
            (Some(_), Some(_)) if bytes == wanted => vector.cast(&self.vector_of(to)),
            (Some(_), Some(int)) if bytes < wanted => self.widened(vector, int),
            (Some(_), None) if bytes < 4 => self.converted(self.widened(vector, IntType::INT), to),
            (Some(_), Some(_)) if bytes > wanted * 2 => self.converted(step(vector, &integer(bytes / 2)), to),
            (None, Some(_)) if wanted < 4 => self.converted(step(vector, &Type::int()), to),
            _ => step(vector, to),
        }
    }

    pub fn mask_lane(&self) -> Type {
        integer(self.size)
    }

    /// All ones where the comparison holds, in lanes as wide as the operands'.
    pub fn compared(&self, op: BinOp, left: Term, right: Term) -> Term {
        let ty = self.vector_of(&integer(lane_bytes(&left)));
        Term::binary(op, left, right).with_type(ty)
    }

    pub fn selected(&mut self, mask: Term, yes: Term, no: Term) -> Term {
        let (ty, bits) = (yes.ty().unqualified(), integer(lane_bytes(&yes)));
        let mask = self.named("mask", self.converted(mask, &bits));
        let part = |mask: Term, value: Term| Term::binary(BinOp::BitAnd, mask, value.converted(&self.vector_of(&bits)));
        Term::binary(BinOp::BitOr, part(mask.duplicate(), yes), part(not(mask), no)).converted(&ty)
    }

    /// The lanes under way, as a value.
    pub fn current(&self) -> Term {
        self.mask.lanes.as_ref().map_or_else(|| not(self.zeros(&self.mask_lane())), Term::read)
    }

    /// Switches off the lanes that fail the test.
    pub fn restrict(&mut self, test: Term) {
        let lanes = match &self.mask.lanes {
            Some(mask) => Term::binary(BinOp::BitAnd, Term::read(mask), test),
            None => test,
        };
        self.mask = Mask { lanes: Some(self.declared("mask", lanes)), is_reached: false };
    }

    /// A loop over the lanes. With `is_simd`, a compiler is asked to make one instruction of it.
    pub fn for_each_lane(&mut self, is_simd: bool, body: impl FnOnce(&Self, Term) -> Term) {
        let at = Var::local(&self.helpers.fresh_name("lane"), Type::int());
        let header =
            Loop::counting(&at, Term::int(0), Term::int(self.count as i128), vec![body(self, Term::read(&at))]);
        let mode = LoopMode { simd: is_simd, lanes: is_simd.then_some(self.count), ..LoopMode::default() };
        // Without OpenMP, the loop must outlive the compiler's unrolling to be vectorised.
        let has_pragma = !is_simd || self.program.unit().dialect().has_openmp;
        let rolled = || Term::from(header.clone()).with_directives(vec![Directive::plain("GCC unroll 1")]);
        self.code.push(if has_pragma { Loop { mode, ..header.clone() }.into() } else { rolled() });
    }

    /// The vector of what `value` gives for each lane that is on.
    pub fn lane_by_lane(
        &mut self,
        ty: &Type,
        is_simd: bool,
        is_masked: bool,
        value: impl FnOnce(&Self, Term) -> Term,
    ) -> Term {
        let all = self.declared("lanes", self.zeros(ty));
        self.single_lanes.extend((is_masked && self.mask.lanes.is_some()).then_some(self.depth));
        self.for_each_lane(is_simd, |this, at| {
            let value = value(this, at.duplicate());
            let value = match this.mask.lanes.as_ref().filter(|_| is_masked) {
                Some(mask) => Term::conditional(lane(mask, at.duplicate()), value, Term::int(0)),
                None => value,
            };
            lane_in(Term::read(&all), at).set(value)
        });
        Term::read(&all)
    }

    /// The source's term, as the lane `at` has it.
    pub fn in_lane(&self, term: &Term, at: &Term) -> Term {
        fn replaced(this: &Lanes, term: &Term, at: &Term) -> Term {
            match term.kind() {
                Kind::Get(place) if let Some(formula) = place.as_var().and_then(|var| this.formulas.get(var)) => {
                    replaced(this, &formula.duplicate(), at)
                }
                Kind::Get(place)
                    if let Some(vector) = this.own_place(place, &mut |index| replaced(this, index, at)) =>
                {
                    lane_in(vector.get(), at.duplicate()).get().converted(term.ty())
                }
                _ => term.map_children(|part| replaced(this, part, at)),
            }
        }
        let value = match at.constant_value() {
            Some(0) => self.first.duplicate(),
            _ => Term::binary(BinOp::Add, self.first.duplicate(), at.duplicate()),
        };
        index::with_index(&replaced(self, term, at).duplicate(), &self.index, &value)
    }

    /// The vector for a held cell, a local variable or a cell of a local array. `subscript` gives its subscripts.
    pub fn own_place(&self, place: &Term, subscript: &mut dyn FnMut(&Term) -> Term) -> Option<Term> {
        match place.kind() {
            _ if let Some(vector) = self.held.get(&place.id()) => Some(Term::var(vector)),
            Kind::Var(var) => self.vectors.get(var).map(Term::var),
            Kind::Index(array, at) if array.ty().is_array() => {
                Some(self.own_place(array, subscript)?.index(subscript(at)))
            }
            _ => None,
        }
    }
}

pub fn not(mask: Term) -> Term {
    Term::unary(UnOp::BitNot, mask)
}
