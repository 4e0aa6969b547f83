//! Loops that copy or fill neighbouring cells become one call of the C library.

use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Access, Poly, Region, Selector};
use optitrust_ast::{BinOp, Diagnostic, IntType, Kind, NodeId, Result, Signature, Storage, Term, Type, TypeKind, Var};
use optitrust_kernel::{Edit, Program, reorder::with_index};
use optitrust_legality::{
    concurrency::refuse_directives,
    count::Count,
    entry::{entry_test, under},
    evaluation::is_bit_field,
    motion::{in_long, keep_apart, refuse_effects, tidied, writes},
};

pub const MEMCPY: Step = Step {
    name: "Matrix.memcpy",
    params: &[Param::TARGET],
    summary: "Replaces a loop, or a nest of them, that copies cells one by one by a call of `memcpy`.",
    condition: "The loops count up by ones, round one assignment between cells of one type. On each side the cells follow \
        each other without a gap, and the two sides do not overlap.",
    example: Example {
        c: "\
#include <string.h>

void kernel(int m, int n, double *to, const double *from) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) to[i * n + j] = from[i * n + j];
}
",
        script: r#"Matrix.memcpy([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, memcpy),
};

pub const MEMSET: Step = Step {
    name: "Matrix.memset",
    params: &[Param::TARGET],
    summary: "Replaces a loop, or a nest of them, that gives cells one value by a call of `memset`.",
    condition: "The loops count up by ones, round one assignment, and the cells follow each other without a gap. The value \
        is a constant whose bytes are all alike, such as 0, or -1 in an integer.",
    example: Example {
        c: "\
#include <string.h>

void kernel(int n, float *a) {
  for (int i = 1; i < n; i++) a[i] = 0;
}
",
        script: r#"Matrix.memset([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, memset),
};

pub fn memcpy(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(MEMCPY.name).arg(id), |edit| {
        let nest = Nest::read(edit, id)?;
        let source = match nest.value.kind() {
            Kind::Get(source) if source.ty().same_as(nest.place.ty()) => source,
            _ => {
                return Err(Diagnostic::refused("the value is not a cell of the type that it is stored as")
                    .at(&nest.value, "this is more than a copy"));
            }
        };
        let from = nest.first_address(edit, source)?;
        nest.replace(edit, "memcpy", from)
    })
}

pub fn memset(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(MEMSET.name).arg(id), |edit| {
        let nest = Nest::read(edit, id)?;
        let byte = repeated_byte(&nest.value, nest.place.ty()).ok_or_else(|| {
            Diagnostic::refused("the value is not a constant whose bytes are all alike").at(&nest.value, "this one")
        })?;
        nest.replace(edit, "memset", Term::int(byte))
    })
}

/// The byte that fills a `cell` which is given the value.
fn repeated_byte(value: &Term, cell: &Type) -> Option<i128> {
    let is_zero = |term: &Term| match term.kind() {
        Kind::Float(real) => real.to_bits() == 0,
        _ => term.constant_value() == Some(0),
    };
    if cell.is_arithmetic() && (is_zero(value) || is_zero(value.without_casts())) {
        return Some(0);
    }
    let bytes = cell.as_int()?.wrap(value.constant_value()?).to_le_bytes();
    bytes.get(..usize::try_from(cell.size()?).ok()?)?.iter().all(|byte| *byte == bytes[0]).then_some(bytes[0].into())
}

/// Loops with fixed bounds, round `place = value`.
struct Nest {
    region: Region,
    /// Outermost first.
    counts: Vec<Count>,
    place: Term,
    value: Term,
}

impl Nest {
    fn read(edit: &mut Edit, id: NodeId) -> Result<Self> {
        let (mut term, region, mut counts) = (edit.for_loop(id)?.0, edit.region(id)?, vec![]);
        while let Some(header) = term.as_loop() {
            let count = Count::within(edit, &region, term.id())?;
            if count.step() != 1 || count.range.first.depth().max(count.range.stop.depth()) > 0 {
                return Err(Diagnostic::refused("the loop does not count up by ones between fixed bounds")
                    .at(&term, "this one"));
            }
            counts.push(count);
            refuse_directives(&header.body)?;
            term = if let [only] = header.body.statements() { only } else { &header.body }.clone();
        }
        let Kind::Set { place, op: None, value } = term.kind() else {
            return Err(Diagnostic::refused("the body is not one plain assignment")
                .at(&term, "here")
                .help("`Loop.fission` gives an assignment a loop of its own"));
        };
        refuse_effects(&region, place)?;
        Ok(Self { region, counts, place: place.clone(), value: value.clone() })
    }

    /// Where the cells of the place start, if each iteration has the one after the last's.
    fn first_address(&self, edit: &mut Edit, place: &Term) -> Result<Term> {
        if place.ty().is_watched() || is_bit_field(place) || place.may_be_misaligned() {
            return Err(Diagnostic::refused("the cells are `volatile`, atomic, packed or bit-fields").at(place, "here"));
        }
        refuse_effects(&self.region, place)?;
        edit.prove(|edit| {
            let access = self.region.accesses().iter().find(|access| access.term.is(place));
            if !access.is_some_and(|access| self.is_contiguous(access)) {
                return Err(Diagnostic::refused("the cells are not known to follow each other")
                    .at(place, "each iteration must move this by one cell")
                    .help("target the innermost loop, if only that runs along a row"));
            }
            edit.proof(self.counts[0].term.id())?.assume(self.region.premises().iter().cloned());
            Ok(())
        })?;
        let at_start = |place: Term, count: &Count| with_index(&place, &count.header.index, &count.start.duplicate());
        Ok(self.counts.iter().rev().fold(place.duplicate(), at_start).address())
    }

    fn is_contiguous(&self, access: &Access) -> bool {
        let mut outer = access.location.clone();
        let Some(Selector::Cell { offset, .. }) = outer.path.pop() else { return false };
        let mut moved = self.counts.iter().rev();
        let rest = moved.try_fold((offset, Poly::from(1)), |(rest, stride), Count { range, header, .. }| {
            let length = range.stop.clone() - range.first.clone() + i128::from(header.comparison == BinOp::Le).into();
            Some((rest - stride.checked_mul(&range.index.clone().into())?, stride.checked_mul(&length)?))
        });
        rest.is_some_and(|(rest, _)| rest.depth() == 0)
            && outer.base.depth() == 0
            && outer.symbols().iter().all(|symbol| symbol.depth() == 0)
    }

    /// `source` is the second argument of the library's function.
    fn replace(&self, edit: &mut Edit, name: &str, source: Term) -> Result<()> {
        let (id, accesses) = (self.counts[0].term.id(), self.region.accesses());
        let to = self.first_address(edit, &self.place)?;
        edit.prove(|edit| {
            let reads = accesses.iter().filter(|access| access.mode.reads());
            keep_apart(&self.region, reads, writes(accesses), "write all the cells at once", &mut edit.proof(id)?)?;
            edit.because("the cells follow each other, and the loop reads none that it writes");
            Ok(())
        })?;

        // Where no iteration runs, the pointers may be null and the count negative.
        let mut proof = edit.proof(id)?;
        let tests: Vec<_> =
            self.counts.iter().map(|count| entry_test(&self.region, &count.term, &mut proof)).collect::<Result<_>>()?;
        let cell = Term::new(Kind::SizeOf(self.place.ty().unqualified()), IntType::UNSIGNED_LONG.into());
        let lengths =
            self.counts.iter().map(|count| in_long(BinOp::Sub, count.end.duplicate(), count.start.duplicate()));
        let bytes = lengths.fold(cell, |bytes, length| Term::binary(BinOp::Mul, bytes, length));
        let call = Term::call(Term::var(&library_function(edit, name)), vec![to, source, bytes]);
        let new = tidied(edit, id, under(Term::fold(BinOp::And, tests.into_iter().flatten()), vec![call]))?;
        edit.splice(id, new)
    }
}

/// The compiler's own, in a file that lacks `string.h`.
fn library_function(program: &Program, name: &str) -> Var {
    program.unit().global(name).filter(|function| program.unit().is_library(function)).cloned().unwrap_or_else(|| {
        let signature = Signature { result: Type::void().pointer_to(), params: vec![], variadic: true };
        Var::new(&format!("__builtin_{name}"), TypeKind::Function(signature).into(), Storage::Function, None)
    })
}
