//! GNU vectors for the `simd` loops that have a constant count, unit strides and one type of lane.
//!
//! Each lane does the scalar operation in the same type, so every bit is kept. Any other loop keeps its pragma.

use super::{expand_statements, index, silent_copy, unrolling::unrolled};
use optitrust_analysis::{Meaning, Poly, Region, Selector, Symbol, Writes};
use optitrust_ast::{BinOp, Kind, Loop, Lowering, NodeId, Notes, Storage, Term, Type, TypeKind, UnOp, Var};
use optitrust_kernel::Program;
use optitrust_legality::bounds;
use std::collections::BTreeMap;

/// A loop of more vectors than this is not unrolled.
const MOST_UNROLLED: i128 = 8;

pub fn vectorise(program: &Program, region: &Region, block: &Term, counts: &BTreeMap<NodeId, i128>) -> Term {
    let (vector_bytes, has_modes) = (program.options().vector_bytes, program.unit().float_control().is_some());
    expand_statements(block, &mut |term| {
        let (header, count) = (term.as_loop()?, *counts.get(&term.id())?);
        let mode = &header.mode;
        let is_plain = mode.parallel.is_none() && mode.reductions.is_empty() && term.directives().is_empty();
        let is_counted = header.step.constant_value() == Some(1) && index::is_replaceable(header);
        let start = index::repeatable_start(header).filter(|_| mode.simd && is_plain && is_counted)?;
        let body = without_index_constants(&header.body);
        let size = body.descendants().find(|part| matches!(part.kind(), Kind::Set { .. }))?.ty().size()?;
        let widest = Some(vector_bytes as i128 / size).filter(|lanes| *lanes > 1 && count > 1)?;
        let lanes = Lanes { region, index: &header.index, symbol: &region.level(term)?.index, size, has_modes };

        let (mut statements, mut done) = (vec![], 0);
        if count / widest > MOST_UNROLLED {
            let first = header.index.derive(header.index.name(), Type::long(), Storage::Local);
            done = count / widest * widest;
            let inner = lanes.block(&body, &mut [Chunk::new(Term::read(&first), widest)])?;
            let whole = Loop::counting(&first, start.clone(), bounds::plus(start.duplicate(), done), inner);
            statements.push(Loop { step: Term::int(widest), ..whole }.into());
        } else if count / widest > 1 && term.is_innermost_loop() {
            let vector = |first| lanes.block(&body, &mut [Chunk::new(first, widest)]);
            statements.push(unrolled(&format!("{}v", header.index), (&start, widest), count / widest, vector)?);
            done = count / widest * widest;
        }
        let mut chunks = vec![];
        while done < count {
            let fitting = 1 << (count - done).min(widest).ilog2();
            let width = if fitting * size < 8 { 1 } else { fitting };
            chunks.push(Chunk::new(bounds::plus(start.clone(), done), width));
            done += width;
        }
        if !chunks.is_empty() {
            let rest = Term::seq(lanes.block(&body, &mut chunks)?);
            statements.extend_from_slice(if statements.is_empty() { rest } else { silent_copy(&rest) }.statements());
        }
        Some(statements)
    })
}

/// The body without declarations such as `int at = i * n + j;`, whose values stand in their place.
fn without_index_constants(body: &Term) -> Term {
    let assigned = Writes::of([body]).vars;
    let is_plain = |part: &Term| match part.kind() {
        Kind::Get(place) => place.as_var().is_some_and(|var| var.is_automatic() && !assigned.contains(var)),
        other => matches!(other, Kind::Int(_) | Kind::Var(_) | Kind::Binary(..) | Kind::Cast(_)),
    };
    let mut statements = body.statements().to_vec();
    while let Some(Kind::Let(var, Some(init))) = statements.first().cloned().as_ref().map(Term::kind) {
        let has_notes = !statements[0].notes().before.is_empty() || !statements[0].notes().after.is_empty();
        let is_addressed = body.descendants().any(|part| matches!(part.kind(), Kind::AddressOf(_)));
        if var.ty().as_int().is_none()
            || assigned.contains(var)
            || has_notes
            || is_addressed
            || !init.descendants().all(is_plain)
        {
            break;
        }
        let value = init.clone().converted(&var.ty().unqualified());
        statements = statements[1..].iter().map(|statement| statement.substitute(var, &value)).collect();
    }
    body.with_statements(statements)
}

/// Some neighbouring iterations.
struct Chunk {
    first: Term,
    lanes: i128,
    /// Its own copies of the body's variables.
    locals: BTreeMap<Var, Var>,
}

impl Chunk {
    fn new(first: Term, lanes: i128) -> Self {
        Self { first, lanes, locals: BTreeMap::new() }
    }

    fn vector_of(&self, lane: &Type) -> Type {
        if self.lanes == 1 {
            lane.unqualified()
        } else {
            TypeKind::Vector(lane.unqualified(), self.lanes as usize).into()
        }
    }
}

struct Lanes<'a> {
    region: &'a Region,
    index: &'a Var,
    symbol: &'a Symbol,
    /// The bytes of a lane.
    size: i128,
    /// The program may round otherwise than to the nearest, or flush tiny numbers to zero.
    has_modes: bool,
}

impl Lanes<'_> {
    /// Each statement runs for all the chunks before the next, which lets their operations overlap.
    fn block(&self, block: &Term, chunks: &mut [Chunk]) -> Option<Vec<Term>> {
        let mut statements = vec![];
        for statement in block.statements() {
            let is_uniform = |part: &&Term| !self.varies(part, &chunks[0]) && !part.has_effects();
            let inner = |position: usize, chunks: &mut [Chunk]| {
                Some(statement.child(position).with_statements(self.block(statement.child(position), chunks)?))
            };
            match statement.kind() {
                Kind::For(header)
                    if header.declares && !header.mode.simd && statement.children()[..3].iter().all(is_uniform) =>
                {
                    let body = inner(3, chunks)?;
                    statements.push(statement.with_loop(|header| header.body = body));
                }
                Kind::If(test, ..) if is_uniform(&test) => {
                    statements.push(statement.with_kind(Kind::If(test.clone(), inner(1, chunks)?, inner(2, chunks)?)));
                }
                Kind::Seq(_) => statements.push(statement.with_statements(self.block(statement, chunks)?)),
                Kind::Let(var, Some(init))
                    if is_uniform(&init)
                        && self.region.variables().is_register(var)
                        && !self.region.writes().vars.contains(var) =>
                {
                    statements.push(statement.clone());
                }
                _ => {
                    let count = chunks.len();
                    for (number, chunk) in chunks.iter_mut().enumerate() {
                        let notes = if number == 0 { statement.notes().clone() } else { Notes::default() };
                        let suffix = if count == 1 { String::new() } else { number.to_string() };
                        statements.push(self.statement(statement, chunk, &suffix)?.with_notes(|own| *own = notes));
                    }
                }
            }
        }
        Some(statements)
    }

    fn statement(&self, statement: &Term, chunk: &mut Chunk, suffix: &str) -> Option<Term> {
        match statement.kind() {
            Kind::Let(var, init) if self.is_lane(var.ty()) && self.region.variables().is_register(var) => {
                let init = init.as_ref().map(|init| self.whole(init, var.ty(), chunk));
                let own = var.derive(&format!("{var}{suffix}"), chunk.vector_of(var.ty()), Storage::Local);
                chunk.locals.insert(var.clone(), own.clone());
                Some(Term::declare(&own, init.map_or(Some(None), |init| init.map(Some))?))
            }
            Kind::Set { place, op, value } if self.is_lane(place.ty()) => {
                let value = match op {
                    None => self.whole(value, place.ty(), chunk)?,
                    Some(op) => {
                        let is_same_type = place.ty().common(value.ty()).same_as(place.ty());
                        self.operand(value, place.ty(), chunk).filter(|_| is_same_type && is_lanewise(*op))?
                    }
                };
                Some(self.place(place, chunk, false)?.update(*op, value))
            }
            _ => None,
        }
    }

    fn is_lane(&self, ty: &Type) -> bool {
        let is_number = ty.as_float().is_some() || ty.as_int().is_some_and(|int| (8..=64).contains(&int.bits));
        is_number && ty.size() == Some(self.size) && !ty.is_watched()
    }

    fn varies(&self, term: &Term, chunk: &Chunk) -> bool {
        term.free_vars().iter().any(|var| var == self.index || chunk.locals.contains_key(var))
    }

    /// The value in all lanes, even if it is the same in each.
    fn whole(&self, value: &Term, lane: &Type, chunk: &Chunk) -> Option<Term> {
        let operand = self.operand(value, lane, chunk)?;
        if self.varies(value, chunk) || chunk.lanes == 1 {
            return Some(operand);
        }
        let zeros = Term::new(Kind::Aggregate(vec![Term::int(0)]), chunk.vector_of(lane));
        let is_zero =
            value.constant_value() == Some(0) || matches!(value.kind(), Kind::Float(zero) if zero.to_bits() == 0);
        if self.has_modes && !is_zero {
            let copies = (0..chunk.lanes).map(|_| operand.duplicate());
            return Some(Term::new(Kind::Aggregate(copies.collect()), chunk.vector_of(lane)));
        }
        // Subtracting zero keeps the sign of a negative zero; adding it would not.
        Some(if is_zero { zeros } else { Term::binary(BinOp::Sub, operand, zeros) })
    }

    /// A vector, or a scalar of the lane's type, which C then broadcasts.
    fn operand(&self, value: &Term, lane: &Type, chunk: &Chunk) -> Option<Term> {
        if !self.varies(value, chunk) {
            return (!value.has_effects() && value.ty().is_arithmetic()).then(|| value.duplicate().converted(lane));
        }
        match value.kind() {
            _ if !value.ty().same_as(lane) => None,
            Kind::Get(place) => Some(self.place(place, chunk, true)?.get()),
            Kind::Cast(operand) => self.operand(operand, lane, chunk),
            Kind::Unary(op, operand) if *op != UnOp::Not => Some(Term::unary(*op, self.operand(operand, lane, chunk)?)),
            Kind::Binary(op, left, right) if is_lanewise(*op) => {
                Some(Term::binary(*op, self.operand(left, lane, chunk)?, self.operand(right, lane, chunk)?))
            }
            _ => None,
        }
    }

    fn place(&self, place: &Term, chunk: &Chunk, is_read: bool) -> Option<Term> {
        if let Some(var) = place.as_var() {
            return chunk.locals.get(var).map(Term::var);
        }
        let is_indirect = |part: &Term| {
            matches!(part.kind(), Kind::Get(_)) && part.as_read() != Some(self.index) && self.varies(part, chunk)
        };
        if !self.is_lane(place.ty())
            || place.has_effects()
            || place.descendants().any(is_indirect)
            || !has_unit_stride(self.region, place, self.symbol)
        {
            return None;
        }
        let first = index::with_index(&place.duplicate(), self.index, &chunk.first);
        let mut vector = chunk.vector_of(place.ty());
        vector.qualifiers.alignment.lowered = place.may_be_misaligned().then_some(Lowering::Placement);
        let pointer = if is_read { vector.constant() } else { vector }.pointer_to();
        Some(if chunk.lanes == 1 { first } else { first.address().cast(&pointer).dereference() })
    }
}

/// Whether the next value of the index gives the next cell.
pub fn has_unit_stride(region: &Region, place: &Term, index: &Symbol) -> bool {
    let Some(access) = region.accesses().iter().find(|access| access.term.id() == place.id()) else {
        return false;
    };
    let Some(Selector::Cell { offset, .. }) = access.location.path.last() else { return false };
    let mut rest = access.location.clone();
    rest.path.pop();
    rest.path.push(Selector::Cell { offset: offset.clone() - Poly::from(index.clone()), subscripts: None });
    let may_vary = |symbol: &Symbol| {
        symbol == index || symbol.depth() >= index.depth() && matches!(symbol.meaning(), Meaning::Unknown(_))
    };
    !Symbol::sources(rest.symbols()).iter().any(may_vary)
}

fn is_lanewise(op: BinOp) -> bool {
    use BinOp::*;
    matches!(op, Add | Sub | Mul | Div | BitAnd | BitOr | BitXor)
}
