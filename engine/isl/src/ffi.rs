//! The part of isl's C interface that we use. Every isl function accepts a null pointer, and then fails in turn.

use std::ffi::{c_int, c_uint, c_ulong, c_void};

pub type Ptr = *mut c_void;

pub const DIM_CONSTANT: c_int = 0;
pub const DIM_PARAM: c_int = 1;
pub const DIM_IN: c_int = 2;
pub const DIM_SET: c_int = 3;
pub const DIM_DIV: c_int = 4;
pub const ON_ERROR_CONTINUE: c_int = 1;
pub const ERROR_NONE: c_int = 0;

unsafe extern "C" {
    pub fn isl_ctx_alloc() -> Ptr;
    pub fn isl_ctx_free(ctx: Ptr);
    pub fn isl_ctx_set_max_operations(ctx: Ptr, limit: c_ulong);
    pub fn isl_ctx_reset_operations(ctx: Ptr);
    pub fn isl_ctx_reset_error(ctx: Ptr);
    pub fn isl_ctx_last_error(ctx: Ptr) -> c_int;
    pub fn isl_options_set_on_error(ctx: Ptr, value: c_int) -> c_int;

    pub fn isl_val_int_from_chunks(ctx: Ptr, count: usize, size: usize, chunks: *const c_void) -> Ptr;
    pub fn isl_val_n_abs_num_chunks(value: Ptr, size: usize) -> c_int;
    pub fn isl_val_get_abs_num_chunks(value: Ptr, size: usize, chunks: *mut c_void) -> c_int;
    pub fn isl_val_neg(value: Ptr) -> Ptr;
    pub fn isl_val_is_int(value: Ptr) -> c_int;
    pub fn isl_val_is_neg(value: Ptr) -> c_int;
    pub fn isl_val_free(value: Ptr) -> Ptr;

    pub fn isl_mat_alloc(ctx: Ptr, rows: c_uint, columns: c_uint) -> Ptr;
    pub fn isl_mat_set_element_si(matrix: Ptr, row: c_int, column: c_int, value: c_int) -> Ptr;
    pub fn isl_mat_set_element_val(matrix: Ptr, row: c_int, column: c_int, value: Ptr) -> Ptr;
    pub fn isl_mat_get_element_val(matrix: Ptr, row: c_int, column: c_int) -> Ptr;
    pub fn isl_mat_rows(matrix: Ptr) -> c_int;
    pub fn isl_mat_cols(matrix: Ptr) -> c_int;
    pub fn isl_mat_free(matrix: Ptr) -> Ptr;

    pub fn isl_aff_get_denominator_val(aff: Ptr) -> Ptr;
    pub fn isl_aff_get_constant_val(aff: Ptr) -> Ptr;
    pub fn isl_aff_get_coefficient_val(aff: Ptr, kind: c_int, position: c_int) -> Ptr;
    pub fn isl_aff_scale_val(aff: Ptr, factor: Ptr) -> Ptr;
    pub fn isl_aff_dim(aff: Ptr, kind: c_int) -> c_int;
    pub fn isl_aff_free(aff: Ptr) -> Ptr;

    pub fn isl_space_set_alloc(ctx: Ptr, params: c_uint, dimensions: c_uint) -> Ptr;
    pub fn isl_basic_set_from_constraint_matrices(
        space: Ptr,
        equalities: Ptr,
        inequalities: Ptr,
        c1: c_int,
        c2: c_int,
        c3: c_int,
        c4: c_int,
    ) -> Ptr;
    pub fn isl_basic_set_equalities_matrix(set: Ptr, c1: c_int, c2: c_int, c3: c_int, c4: c_int) -> Ptr;
    pub fn isl_basic_set_inequalities_matrix(set: Ptr, c1: c_int, c2: c_int, c3: c_int, c4: c_int) -> Ptr;
    pub fn isl_basic_set_dim(set: Ptr, kind: c_int) -> c_int;
    pub fn isl_basic_set_get_div(set: Ptr, position: c_int) -> Ptr;
    pub fn isl_basic_set_free(set: Ptr) -> Ptr;
    pub fn isl_basic_set_list_size(list: Ptr) -> c_int;
    pub fn isl_basic_set_list_get_at(list: Ptr, position: c_int) -> Ptr;
    pub fn isl_basic_set_list_free(list: Ptr) -> Ptr;

    pub fn isl_set_from_basic_set(set: Ptr) -> Ptr;
    pub fn isl_set_empty(space: Ptr) -> Ptr;
    pub fn isl_set_copy(set: Ptr) -> Ptr;
    pub fn isl_set_free(set: Ptr) -> Ptr;
    pub fn isl_set_intersect(a: Ptr, b: Ptr) -> Ptr;
    pub fn isl_set_union(a: Ptr, b: Ptr) -> Ptr;
    pub fn isl_set_subtract(a: Ptr, b: Ptr) -> Ptr;
    pub fn isl_set_gist(set: Ptr, context: Ptr) -> Ptr;
    pub fn isl_set_project_out(set: Ptr, kind: c_int, first: c_uint, count: c_uint) -> Ptr;
    pub fn isl_set_coalesce(set: Ptr) -> Ptr;
    pub fn isl_set_compute_divs(set: Ptr) -> Ptr;
    pub fn isl_set_remove_divs(set: Ptr) -> Ptr;
    pub fn isl_set_remove_redundancies(set: Ptr) -> Ptr;
    pub fn isl_set_simple_hull(set: Ptr) -> Ptr;
    pub fn isl_set_n_basic_set(set: Ptr) -> c_int;
    pub fn isl_set_is_empty(set: Ptr) -> c_int;
    pub fn isl_set_dim_max_val(set: Ptr, position: c_int) -> Ptr;
    pub fn isl_set_get_basic_set_list(set: Ptr) -> Ptr;
}
