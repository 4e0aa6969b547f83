//! The steps that check and edit. They are trusted code: each file has an example, the check, then the edit.

pub mod calls;
pub mod data;
pub mod loops;
pub mod omp;
pub mod scalars;

use crate::{Call, Session, StepKind};
use optitrust_ast::{NodeId, Result};
use optitrust_kernel::{Edit, reorder::Reorder};

/// Only this module can make one, so only basic steps can commit a program.
pub(crate) struct Permit(());

impl Session {
    /// Records `call` as a basic step that `run` checks and performs.
    fn basic<T>(&mut self, call: Call, run: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        self.record(call, StepKind::Basic, |session| {
            let step = session.current().call.name.clone();
            let is_trusted = session.current().trusted.is_some();
            #[cfg(feature = "mutants")]
            let is_trusted = is_trusted || std::env::var("OPTITRUST_SKIP_PROOF").is_ok_and(|name| name == *step);
            let (result, account) = Edit::apply(session.program(), &step, is_trusted, session.allows_trust(), run);
            (session.current().reasons, session.current().resources) = (account.reasons, account.resources);
            let (program, value) = result?;
            session.commit(Permit(()), program);
            Ok(value)
        })
    }

    /// Records `call` as a basic step that can change the program only through the kernel's check of reorderings.
    pub(crate) fn reordering<T>(&mut self, call: Call, run: impl FnOnce(&mut Reorder) -> Result<T>) -> Result<T> {
        self.basic(call, |edit| run(&mut edit.reorder()))
    }
}

/// Gives the loop's nest its own indices and temporaries, and takes over the loop's OpenMP pragma.
pub fn prepare_loop(session: &mut Session, id: NodeId) -> Result<()> {
    session.program().for_loop(id)?;
    scalars::variable_localize::localize_all(session, id)?;
    omp::omp_adopt::adopt_around(session, id)
}

#[rustfmt::skip]
pub(crate) const STEPS: &[&crate::Step] = &[
    // Accesses, Align, Arith, Rewrite, Struct
    &data::accesses::SCALE,
    &data::accesses::SHIFT,
    &data::accesses_precision::STEP,
    &data::align::ALLOC,
    &data::align::DEF,
    &scalars::arith_reciprocal::STEP,
    &scalars::cleanup_std::STEP,
    &scalars::rewrite_chain::STEP,
    &scalars::rewrite_equiv_at::STEP,
    &data::struct_reveal_field::MANY,
    &data::struct_reveal_field::ONE,
    &data::struct_set_explicit::STEP,
    &data::struct_to_variables::AOS_TO_SOA,
    &data::struct_to_variables::TO_VARIABLES,

    // Expr, Function, Specialize
    &scalars::expr_replace::EXPRESSION,
    &scalars::expr_replace::FUNCTION,
    &calls::function_uninline::STEP,
    &scalars::specialize_assume::STEP,
    &scalars::specialize_variable::STEP,
    &calls::function_inline::STEP,
    &calls::function_insert::STEP,
    &omp::specialize_any::STEP,

    // Instr
    &scalars::instr_accumulate::STEP,
    &scalars::instr_insert::DUPLICATE,
    &scalars::instr_insert::INSERT,
    &scalars::instr_read_last_write::STEP,
    &scalars::sequence_elim::STEP,
    &scalars::sequence_intro::STEP,
    &scalars::if_elim::FALSE,
    &scalars::if_elim::TRUE,
    &scalars::instr_delete::STEP,
    &scalars::instr_sink_if::STEP,
    &omp::instr_set_atomic::STEP,
    &scalars::flow_decide::STEP,
    &scalars::flow_insert_if::STEP,
    &scalars::flow_only_when::STEP,
    &scalars::flow_to_select::STEP,

    // Loop
    &loops::loop_hoist_expr::STEP,
    &loops::loop_change_iter::STEP,
    &loops::loop_collapse::STEP,
    &loops::loop_elim_counters::STEP,
    &loops::loop_elim_swap::STEP,
    &loops::loop_to_counted::STEP,
    &loops::loop_last_values::STEP,
    &loops::loop_extend_range::STEP,
    &loops::loop_grid_enumerate::STEP,
    &loops::loop_move_out::STEP,
    &loops::loop_prefetch::STEP,
    &loops::loop_slide::STEP,
    &loops::loop_unswitch::STEP,
    &loops::loop_hoist_alloc::STEP,
    &loops::loop_fold_instrs::STEP,

    // Marks
    &scalars::marks::ADD,
    &scalars::marks::REMOVE,

    // Matrix
    &data::matrix_elim::STEP,
    &data::matrix_inline_constant::STEP,
    &data::matrix_localize::STEP,
    &data::matrix_recover_dims::STEP,
    &data::matrix_shrink::STEP,
    &data::matrix_storage_folding::STEP,
    &data::matrix_mops::ELIM,
    &data::matrix_mops::INTRO,
    &data::matrix_reorder_dims::STEP,
    &data::matrix_stage::STAGE,
    &data::matrix_stage::STACK_COPY,
    &data::matrix_stage::LOCAL_NAME,
    &data::matrix_store_in::STEP,
    &data::matrix_biject::STEP,
    &data::matrix_bulk::MEMCPY,
    &data::matrix_bulk::MEMSET,
    &data::matrix_delocalize::STEP,
    &data::matrix_tile::PAD,
    &data::matrix_tile::TILE,

    // Omp
    &omp::omp_for::PARALLEL_FOR,
    &omp::omp_for::SIMD,
    &omp::omp_adopt::STEP,

    // Reduce, Stencil
    &loops::reduce_by_blocks::STEP,
    &loops::reduce_slide::STEP,
    &loops::reduce_split::STEP,
    &loops::stencil_compute_at::STEP,

    // Variable
    &scalars::variable_init::ATTACH,
    &scalars::variable_init::DETACH,
    &scalars::variable_init::TO_CONST,
    &scalars::variable_bind::STEP,
    &scalars::variable_fold::FOLD,
    &scalars::variable_fold::UNFOLD,
    &scalars::variable_inline::STEP,
    &scalars::variable_local_name::STEP,
    &scalars::variable_reuse::STEP,
    &scalars::variable_bind_syntactic::STEP,
    &scalars::variable_localize::STEP,
    &scalars::variable_intro_pattern_array::STEP,
    &scalars::variable_rename::STEP,
    &scalars::variable_to_local::STEP,
];
