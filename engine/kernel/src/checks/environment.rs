//! The state that arithmetic depends on or changes, and that no term shows: `errno`, and the floating-point modes and
//! flags. Steps take arithmetic to be pure, which it is unless the program uses that state.

use super::errno;
use crate::{Program, site};
use optitrust_ast::{Kind, Result, Term, TypeKind};

/// The steps after which each floating-point operation still runs, on the same operands, and no other does. They keep
/// every bit in any one mode, and raise the same flags. A step that is not listed is refused.
const KEEPING_OPERATIONS: &str = "Cleanup.std Function.inline Instr.move Instr.set_atomic Loop.change_iter Loop.collapse \
    Loop.color Loop.fission Loop.fusion Loop.grid_enumerate Loop.hoist_alloc Loop.reorder Loop.reverse Loop.shift \
    Loop.split_range Loop.tile Loop.tile_trapezoids Loop.unroll Matrix.biject Matrix.elim_mops Matrix.intro_mops Matrix.local_name Matrix.pad \
    Matrix.recover_dims Matrix.reorder_dims Matrix.shrink Matrix.stack_copy Matrix.stage Matrix.storage_folding \
    Matrix.store_in Matrix.tile Omp.adopt Omp.parallel_for Omp.simd Sequence.elim Struct.aos_to_soa Struct.reveal_field \
    Struct.reveal_fields Struct.set_explicit Struct.to_variables Variable.init_attach Variable.init_detach \
    Variable.local_name Variable.localize Variable.rename Variable.reuse Variable.to_const";

/// Refuses a step that has changed the function from `old` to `new` in a way that the program could tell by that state.
pub fn require_kept(program: &Program, step: &str, old: &Term, new: &Term) -> Result<()> {
    let site = site::sites(old, new).swap_remove(0);
    let code = program.with_callees(&Term::seq([site.old(old), site.changed(new)].concat()));
    let mut parts = code.iter().flat_map(Term::descendants);
    if let Some(call) = parts.find(|part| part.as_var().is_some_and(|var| errno::may_set_errno(program, var))) {
        errno::refuse_if_read(program, old, "the step could change what the calls of `math.h` leave in it")
            .map_err(|refusal| refusal.at(call, "this may set it"))?;
    }
    let Some((control, operation)) = program.unit.float_control().zip(first_with_floats(&code)) else { return Ok(()) };
    if !KEEPING_OPERATIONS.split_whitespace().any(|known| known == step) {
        let refusal = control.refusal("the step may add, drop or rewrite operations that depend on them");
        return Err(refusal.at(operation, "such as this").help("steps that only reorder or move data are allowed"));
    }
    program.first_reaching(&code, optitrust_c::controls_floats).map_or(Ok(()), |call| {
        Err(control
            .refusal("the step may move operations past a use of them")
            .at(call, "this may set or read them")
            .help("rewrite the code on each side of it separately"))
    })
}

/// A part of the code that may compute with floating-point numbers.
pub fn first_with_floats(code: &[Term]) -> Option<&Term> {
    code.iter().flat_map(Term::descendants).find(|part| match part.kind() {
        Kind::Opaque(opaque) if !opaque.inert => true,
        _ => matches!(part.ty().kind(), TypeKind::Float(_) | TypeKind::Vector(..) | TypeKind::Other(_)),
    })
}
