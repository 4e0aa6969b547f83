use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Access, Level, Poly, Proof, Symbol, affine_term, defined};
use optitrust_ast::{BinOp, Kind, NodeId, Result, Storage, Term, Type, UnOp, Var};
use optitrust_legality::buffers::{Temporary, array_type, cell_of, subscript_term};
use std::collections::{BTreeMap, BTreeSet};

/// A smaller constant stride interleaves the cells of one row.
const SHORTEST_CONSTANT_ROW: i128 = 8;

pub const STEP: Step = Step {
    name: "Matrix.recover_dims",
    params: &[Param::TARGET],
    summary: "Turns a temporary from `malloc`, or a local array, into a buffer with the dimensions that its subscripts \
              show. The last pass allocates it, so `free` and the tests for failure go. The steps on temporaries do \
              this by themselves.",
    condition: "The pointer is only subscripted, tested and freed. Each subscript is affine and stays within its row.",
    example: Example {
        c: "\
#include <stdlib.h>
void kernel(int h, int w, float *a) {
  float *copy = malloc(sizeof(float) * h * w);
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) copy[y * w + x] = a[y * w + x];
  for (int y = 1; y < h; y++)
    for (int x = 0; x < w; x++) a[y * w + x] += copy[(y - 1) * w + x];
  free(copy);
}
",
        script: r#"Matrix.recover_dims([cVarDef("copy")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, recover_dims),
};

/// The declaration keeps its identity. Records no step if it is a buffer already.
pub fn recover_dims(session: &mut Session, id: NodeId) -> Result<()> {
    if session.program().term(id)?.declared().iter().any(|var| var.storage() == Storage::Scratch) {
        return Ok(());
    }
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (buffer, mut proof) = (Temporary::declared_at(edit, id)?, edit.proof(id)?);
        let (var, region) = (&buffer.var, &buffer.region);
        let has_effect = |init: &Term| region.accesses_in(init).iter().any(|access| access.mode.writes());
        let is_zeroed =
            |init: &Term| init.descendants().any(|part| part.as_var().is_some_and(|callee| callee.name() == "calloc"));
        let is_fresh = match buffer.declaration().children()[..] {
            [] => var.ty().is_array() && region.variables().is_private(var),
            [init] => {
                region.variables().is_allocated(var)
                    && region.variables().is_uncopied(var)
                    && !region.variables().writes.vars.contains(var)
                    && !has_effect(init)
                    && !is_zeroed(init)
            }
            _ => false,
        };
        let Some(element) = var.ty().element().filter(|element| is_fresh && !element.cell().qualifiers.volatile) else {
            return Err(buffer
                .refusal("it is not an uninitialised array, or a pointer from `malloc`, that is only subscripted")
                .help("inline the calls that it is passed to"));
        };
        let accesses: Vec<&Access> = buffer.accesses().collect();
        let effectful = accesses.iter().find(|access| !access.term.is_place() || has_effect(&access.term));
        if let Some(access) = effectful {
            return Err(buffer.refusal("a subscript has an effect").at(&access.term, "here"));
        }
        let rows = split(&accesses, &mut proof).map_err(|access| {
            buffer.refusal("a subscript is not affine, or may leave its row").at(&access.term, "this one")
        })?;
        let rank = rows.first().map_or(1, Vec::len);
        let by_term: BTreeMap<NodeId, &Vec<Poly>> = accesses.iter().map(|access| access.term.id()).zip(&rows).collect();
        let length = |dimension: usize| {
            let reach = |accesses: &[&Access]| {
                let upper = Temporary::bounds(accesses, &|access| by_term[&access.term.id()][dimension].affine() + 1).1;
                upper.into_iter().min_by_key(|bound| bound.terms().count())
            };
            let furthest = || {
                let each: Option<BTreeSet<_>> = accesses.chunks(1).map(reach).collect();
                let each: Option<Vec<Term>> = each?.iter().map(|bound| affine_term(bound, &Type::long())).collect();
                Term::fold(BinOp::Max, each?)
            };
            let length = reach(&accesses).and_then(|bound| affine_term(&bound, &Type::long())).or_else(furthest);
            length.ok_or_else(|| buffer.refusal("the extent of its accesses is not known at its declaration"))
        };
        let lengths = (0..rank).map(length).collect::<Result<Vec<_>>>()?;
        let mut cells = BTreeMap::new();
        for access in &accesses {
            let spell = |subscript: &Poly| subscript_term(&subscript.affine(), &access.domain);
            let spelled: Option<Vec<Term>> = by_term[&access.term.id()].iter().map(spell).collect();
            cells.insert(
                access.term.id(),
                spelled.ok_or_else(|| buffer.refusal("a subscript is not affine").at(&access.term, "this one"))?,
            );
        }
        edit.because("different cells stay different, and nothing else can reach them");
        proof.assume(region.premises().iter().cloned());

        let new = var.derive(var.name(), array_type(&element.cell().unqualified(), lengths), Storage::Scratch);
        buffer.reshape(edit, &new, &|access, _| cell_of(&new, cells[&access.term.id()].clone()))?;
        let block = without_management(&edit.term(buffer.block.id())?, var);
        if let Some(user) = block.descendants().find(|part| part.named().contains(var)) {
            return Err(buffer.refusal("it is used other than by subscripts").at(user, "here"));
        }
        edit.replace(block.id(), block)
    })
}

/// The subscripts of each access, outermost first; or else an access that does not fit the rows of the first.
fn split<'a>(accesses: &[&'a Access], proof: &mut Proof) -> std::result::Result<Vec<Vec<Poly>>, &'a Access> {
    let mut rows = vec![];
    for &access in accesses {
        let declared = optitrust_legality::buffers::subscripts(access).ok_or(access)?;
        rows.push(declared.to_vec());
    }
    let varies = |symbol: &Symbol| symbol.depth() > 0;
    let is_row = |stride: &Poly| stride.as_constant().is_none_or(|constant| constant >= SHORTEST_CONSTANT_ROW);
    while let Some(stride) = rows.first().and_then(|first| {
        first[0]
            .strides(&varies)?
            .0
            .into_values()
            .filter(is_row)
            .min_by_key(|stride| (stride.degree(), stride.as_constant()))
    }) {
        let stride = if stride.degree() > 0 { stride.primitive().1 } else { stride };
        for (&access, subscripts) in accesses.iter().zip(&mut rows) {
            let (row, column) = subscripts[0].divide(&stride);
            let nearest = stride.as_constant().map_or(0, |length| column.affine().constant.div_euclid(length));
            let moved = |by: i128| (row.clone() + by.into(), column.clone() - stride.clone() * &by.into());
            let leaves_row = |by: i128| !moved(by).1.affine().between(0, stride.affine() - 1) & &access.domain;
            let proved = [0, 1, -1, 2, -2]
                .into_iter()
                .map(|by| nearest + by)
                .find(|by| defined(leaves_row(*by), []).is_impossible());
            let busy = || Level::busy(&access.domain, &access.loops);
            let by = proved.or_else(|| proof.rule_out(leaves_row(nearest), busy).then_some(nearest)).ok_or(access)?;
            subscripts.splice(0..1, <[Poly; 2]>::from(moved(by)));
        }
    }
    Ok(rows)
}

/// The code as it runs when the allocation succeeds, without the calls of `free`.
fn without_management(term: &Term, pointer: &Var) -> Term {
    fn is_pointer(term: &Term, pointer: &Var) -> bool {
        term.as_read() == Some(pointer)
    }
    fn is_null(term: &Term) -> bool {
        term.constant_value() == Some(0) || matches!(term.kind(), Kind::Cast(inner) if is_null(inner))
    }
    let truth = |test: &Term| if is_pointer(test, pointer) { Term::int(1) } else { without_management(test, pointer) };
    match term.kind() {
        _ if !term.mentions(pointer) => term.clone(),
        Kind::Binary(op @ (BinOp::Eq | BinOp::Ne), a, b)
            if [(a, b), (b, a)].iter().any(|(a, b)| is_pointer(a, pointer) && is_null(b)) =>
        {
            Term::int((*op == BinOp::Ne).into())
        }
        Kind::Unary(UnOp::Not, _) | Kind::Binary(BinOp::And | BinOp::Or, ..) | Kind::If(..) => term.map_children(truth),
        Kind::Seq(statements) => term.with_statements(
            statements
                .iter()
                .flat_map(|statement| {
                    let new = without_management(statement, pointer);
                    match new.kind() {
                        Kind::Call(callee, arguments)
                            if callee.as_var().is_some_and(|free| free.name() == "free")
                                && new.mentions(pointer)
                                && arguments.iter().all(|argument| is_pointer(argument, pointer)) =>
                        {
                            vec![]
                        }
                        Kind::If(test, yes, no)
                            if let Some(truth) = test.constant_value().filter(|_| !new.is(statement)) =>
                        {
                            let taken = if truth != 0 { yes } else { no };
                            let declares = taken
                                .statements()
                                .iter()
                                .any(|inner| inner.as_loop().is_none() && !inner.declared().is_empty());
                            if declares { vec![taken.clone()] } else { taken.statements().to_vec() }
                        }
                        _ => vec![new],
                    }
                })
                .collect(),
        ),
        _ => term.map_children(|child| without_management(child, pointer)),
    }
}
