//! The conditions for running the iterations of a loop at once, on threads or in lanes.

use crate::{canonical, headers, workers};
use optitrust_analysis::{Access, Base, Mode, Poly, Proof, Region};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Program;

/// Proves that the iterations of the loop, with those that it collapses, may run at once. Gives the reduction clauses.
pub fn check_independent(program: &Program, id: NodeId, proof: &mut Proof) -> Result<Vec<(BinOp, Var)>> {
    check_shape(program, id)?;
    independent(program, &program.region(id)?, &program.for_loop(id)?.0, proof)
}

/// Whether steps have asked for the loop's iterations to run at once.
pub fn is_marked(term: &Term) -> bool {
    term.as_loop().is_some_and(|header| header.mode.simd || header.mode.parallel.is_some())
}

/// Refuses code that a step would run another number of times, if a pragma of the user's may make that show.
pub fn refuse_directives(code: &Term) -> Result<()> {
    code.descendants().find(|part| !part.directives().is_empty()).map_or(Ok(()), |governed| {
        Err(Diagnostic::refused(format!("the step would change how often `{}` is met", governed.directives()[0]))
            .at(governed, "it governs this"))
    })
}

/// The loop, and those inside it that it shares out too.
pub fn collapsed(term: &Term) -> Vec<&Term> {
    let count = term.as_loop().and_then(|header| header.mode.parallel.as_ref()).map_or(1, |parallel| parallel.collapse);
    let mut nest = vec![term];
    while nest.len() < count
        && let [inner] = nest[nest.len() - 1].child(3).statements()
        && inner.as_loop().is_some()
    {
        nest.push(inner);
    }
    nest
}

/// The conditions that do not depend on which cells the iterations touch, and that hold under `trust=` too.
pub fn check_shape(program: &Program, id: NodeId) -> Result<()> {
    let (term, header) = program.for_loop(id)?;
    canonical::check_form(&term, &header)?;
    canonical::check_nesting(program, &term, &header)?;
    if header.mode.parallel.is_some() { workers::check_any_thread(program, &term) } else { Ok(()) }
}

/// [`check_independent`] for a loop of the right shape, in its region.
pub fn independent(program: &Program, region: &Region, term: &Term, proof: &mut Proof) -> Result<Vec<(BinOp, Var)>> {
    proof.attempt(|proof| reductions(program, region, term, proof))
}

/// `proof` is about this loop alone, so the sums that it reorders are the loop's.
fn reductions(program: &Program, region: &Region, term: &Term, proof: &mut Proof) -> Result<Vec<(BinOp, Var)>> {
    let has_lanes = term.as_loop().is_some_and(|header| header.mode.simd);
    let (plain, atomics) = optitrust_kernel::checks::atomics::with_plain_updates(program, term)?;
    let without_atomics = (!atomics.is_empty() && !has_lanes).then(|| plain.region(term.id())).transpose()?;
    let region = without_atomics.as_ref().unwrap_or(region);
    let nest = collapsed(term);
    for term in &nest {
        region.range(term, proof)?;
        headers::plain_header(term)?;
        headers::require_fixed_header(region, term, proof)?;
    }
    let accesses = region.accesses_in(nest[nest.len() - 1].child(3));
    let consequence =
        format!("run iterations of the loop over `{}` at the same time", term.declared().first().map_or("", Var::name));
    region
        .forbid(accesses, accesses, 0, &|pair| pair.is_later_in(0..nest.len()), proof)
        .map_err(|found| found.refusal(&consequence))?;
    let mut reductions = vec![];
    let reordered = proof.reordered();
    for access in &reordered {
        let alike = || reordered.iter().filter(|other| other.location.base == access.location.base);
        let own_cells = |access: &Access| thread_strides(program, access, nest.len()).filter(|_| !has_lanes);
        if alike().all(|other| atomics.contains(&other.statement.id()) && other.term.is_place())
            || own_cells(access).is_some() && alike().all(|other| own_cells(other) == own_cells(access))
        {
            continue;
        }
        let is_alone = || {
            accesses
                .iter()
                .all(|other| other.location.base != access.location.base || reduction_of(other) == reduction_of(access))
        };
        let clause = reduction_of(access).filter(|_| is_alone()).ok_or_else(|| {
            Diagnostic::refused(format!(
                "several iterations accumulate into {}, and the step would {consequence}",
                access.name()
            ))
            .at(&access.term, "updated here")
            .help("accumulate into a local variable, and store it after the loop")
            .help("or use `Instr.set_atomic`, or `Matrix.delocalize` for a copy in each thread")
        })?;
        reductions.extend((!reductions.contains(&clause)).then_some(clause));
    }
    Ok(reductions)
}

/// How the thread's number moves the access, if it is the choice among the copies of `Matrix.delocalize`.
fn thread_strides(program: &Program, access: &Access, depth: usize) -> Option<Vec<Poly>> {
    access.location.base.var().filter(|var| program.delocalized().contains_key(var) && access.term.is_place())?;
    let thread = access.location.symbols().into_iter().find(|symbol| symbol.is_thread_number(depth))?;
    let subscripts = crate::buffers::subscripts(access).or(access.location.offset().map(std::slice::from_ref))?;
    let strides: Vec<Poly> = subscripts.iter().map(|subscript| subscript.divide(&thread.clone().into()).0).collect();
    strides.iter().any(|stride| *stride != Poly::default()).then_some(strides)
}

/// The clause that would give each thread or lane its own copy for this access.
pub fn reduction_of(access: &Access) -> Option<(BinOp, Var)> {
    match (access.mode, &access.location.base, access.term.kind()) {
        (Mode::Accumulate(op), Base::Object { depth: 0, .. }, Kind::Var(var)) => Some((op, var.clone())),
        _ => None,
    }
}
