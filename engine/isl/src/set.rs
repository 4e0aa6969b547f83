//! Owned isl sets, in and out as matrices. All `unsafe` code is here.
//!
//! Each pointer has one owner, and isl's `__isl_take` arguments consume it. A failure is a null pointer that spreads.

use crate::ffi::*;
use std::{ffi::c_int, mem::ManuallyDrop};

/// Each disjunction multiplies the convex pieces of a set. A question that needs more fails at once.
const MAX_PIECES: i64 = 256;

/// The constant, then a coefficient for each dimension, then one for each local division.
pub type Row = Vec<i128>;

/// A convex piece of a set.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub equalities: Vec<Row>,
    pub inequalities: Vec<Row>,
    /// Dividend and divisor; each uses only the divisions before it. Ignored when building a set.
    pub divisions: Vec<(Row, i128)>,
}

struct Context(Ptr);

impl Drop for Context {
    fn drop(&mut self) {
        unsafe { isl_ctx_free(self.0) }
    }
}

thread_local! {
    static CONTEXT: Context = unsafe {
        let context = isl_ctx_alloc();
        isl_options_set_on_error(context, ON_ERROR_CONTINUE);
        Context(context)
    };
}

fn context() -> Ptr {
    CONTEXT.with(|context| context.0)
}

/// Asks one question; `None` if it needs more operations. An answer reached after any other error is dropped.
pub fn with_budget<T>(operations: u64, question: impl FnOnce() -> Option<T>) -> Option<Option<T>> {
    unsafe {
        isl_ctx_set_max_operations(context(), operations);
        isl_ctx_reset_operations(context());
        isl_ctx_reset_error(context());
        let answer = question();
        let error = isl_ctx_last_error(context());
        // Past the budget every allocation fails, whichever error isl reports last.
        let probe = isl_val_int_from_chunks(context(), 1, 8, [0u64].as_ptr().cast());
        let is_out = probe.is_null();
        isl_val_free(probe);
        (!is_out).then(|| answer.filter(|_| error == ERROR_NONE))
    }
}

fn value_of(number: i128) -> Ptr {
    let magnitude = number.unsigned_abs();
    let chunks = [magnitude as u64, (magnitude >> 64) as u64];
    unsafe {
        let value = isl_val_int_from_chunks(context(), 2, 8, chunks.as_ptr().cast());
        if number < 0 { isl_val_neg(value) } else { value }
    }
}

/// Consumes `value`. Numbers past 100 bits count as failures, which leaves callers room to compute.
unsafe fn number_of(value: Ptr) -> Option<i128> {
    let mut chunks = [0u64; 2];
    unsafe {
        let is_read = isl_val_is_int(value) == 1
            && (0..=2).contains(&isl_val_n_abs_num_chunks(value, 8))
            && isl_val_get_abs_num_chunks(value, 8, chunks.as_mut_ptr().cast()) == 0;
        let sign = if isl_val_is_neg(value) == 1 { -1 } else { 1 };
        isl_val_free(value);
        (is_read && chunks[1] >> 36 == 0).then(|| sign * (i128::from(chunks[1]) << 64 | i128::from(chunks[0])))
    }
}

fn matrix_of(rows: &[Row], columns: usize) -> Ptr {
    let mut matrix = unsafe { isl_mat_alloc(context(), rows.len() as u32, columns as u32) };
    for (row, numbers) in (0..).zip(rows) {
        for column in 0..columns {
            let number = numbers.get(column).copied().unwrap_or(0);
            matrix = match c_int::try_from(number) {
                Ok(small) => unsafe { isl_mat_set_element_si(matrix, row, column as c_int, small) },
                Err(_) => unsafe { isl_mat_set_element_val(matrix, row, column as c_int, value_of(number)) },
            };
        }
    }
    matrix
}

/// Consumes `matrix`.
unsafe fn rows_of(matrix: Ptr) -> Option<Vec<Row>> {
    unsafe {
        let row =
            |row| (0..isl_mat_cols(matrix)).map(|at| number_of(isl_mat_get_element_val(matrix, row, at))).collect();
        let rows: Option<Vec<Row>> = (0..isl_mat_rows(matrix)).map(row).collect();
        isl_mat_free(matrix);
        rows.filter(|_| !matrix.is_null())
    }
}

/// Borrows `set`.
unsafe fn division_of(set: Ptr, position: c_int) -> Option<(Row, i128)> {
    unsafe {
        let quotient = isl_basic_set_get_div(set, position);
        let divisor = number_of(isl_aff_get_denominator_val(quotient));
        let dividend = isl_aff_scale_val(quotient, value_of(divisor.unwrap_or(1)));
        let coefficients = |kind, count| (0..count).map(move |at| isl_aff_get_coefficient_val(dividend, kind, at));
        let divisions = isl_basic_set_dim(set, DIM_DIV);
        let row: Option<Row> = [isl_aff_get_constant_val(dividend)]
            .into_iter()
            .chain(coefficients(DIM_IN, isl_basic_set_dim(set, DIM_SET)))
            .chain(coefficients(DIM_DIV, divisions))
            .map(|value| number_of(value))
            .collect();
        let has_same_divisions = isl_aff_dim(dividend, DIM_DIV) == divisions;
        isl_aff_free(dividend);
        row.zip(divisor).filter(|(_, divisor)| has_same_divisions && *divisor > 0)
    }
}

/// Consumes `set`.
unsafe fn piece_of(set: Ptr) -> Option<Piece> {
    unsafe {
        let equalities = rows_of(isl_basic_set_equalities_matrix(set, DIM_CONSTANT, DIM_PARAM, DIM_SET, DIM_DIV));
        let inequalities = rows_of(isl_basic_set_inequalities_matrix(set, DIM_CONSTANT, DIM_PARAM, DIM_SET, DIM_DIV));
        let divisions: Option<_> = (0..isl_basic_set_dim(set, DIM_DIV)).map(|at| division_of(set, at)).collect();
        isl_basic_set_free(set);
        Some(Piece { equalities: equalities?, inequalities: inequalities?, divisions: divisions? })
    }
}

pub struct Set(Ptr);

impl Drop for Set {
    fn drop(&mut self) {
        unsafe { isl_set_free(self.0) };
    }
}

impl Set {
    fn take(self) -> Ptr {
        ManuallyDrop::new(self).0
    }

    pub fn empty(dimensions: usize) -> Self {
        Self(unsafe { isl_set_empty(isl_space_set_alloc(context(), 0, dimensions as u32)) })
    }

    /// The points that satisfy the piece's rows for some values of `locals` further columns. Short rows end in zeros.
    pub fn convex(dimensions: usize, locals: usize, piece: &Piece) -> Self {
        let columns = 1 + dimensions + locals;
        Self(unsafe {
            isl_set_from_basic_set(isl_basic_set_from_constraint_matrices(
                isl_space_set_alloc(context(), 0, dimensions as u32),
                matrix_of(&piece.equalities, columns),
                matrix_of(&piece.inequalities, columns),
                DIM_CONSTANT,
                DIM_PARAM,
                DIM_SET,
                DIM_DIV,
            ))
        })
    }

    pub fn intersect(self, other: Self) -> Self {
        let pieces = |set: &Self| i64::from(unsafe { isl_set_n_basic_set(set.0) });
        if pieces(&self) * pieces(&other) > MAX_PIECES {
            return Self(std::ptr::null_mut());
        }
        Self(unsafe { isl_set_intersect(self.take(), other.take()) })
    }

    pub fn union(self, other: Self) -> Self {
        Self(unsafe { isl_set_union(self.take(), other.take()) })
    }

    pub fn subtract(self, other: Self) -> Self {
        Self(unsafe { isl_set_subtract(self.take(), other.take()) })
    }

    pub fn project_out(self, first: usize, count: usize) -> Self {
        Self(unsafe { isl_set_project_out(self.take(), DIM_SET, first as u32, count as u32) })
    }

    /// A simpler set that agrees with this one inside `context`.
    pub fn gist(self, context: Self) -> Self {
        Self(unsafe {
            let tidy = |set: Self| isl_set_coalesce(isl_set_compute_divs(set.take()));
            isl_set_coalesce(isl_set_remove_redundancies(isl_set_gist(tidy(self), tidy(context))))
        })
    }

    /// A convex set without divisions that holds this one.
    pub fn hull(self) -> Self {
        Self(unsafe {
            let plain = isl_set_coalesce(isl_set_remove_divs(isl_set_compute_divs(self.take())));
            isl_set_remove_divs(isl_set_from_basic_set(isl_set_simple_hull(plain)))
        })
    }

    pub fn is_empty(&self) -> Option<bool> {
        let answer = unsafe { isl_set_is_empty(self.0) };
        (answer >= 0).then_some(answer == 1)
    }

    /// The largest value of a dimension, if the set has points and bounds it.
    pub fn maximum(self, dimension: usize) -> Option<i128> {
        unsafe { number_of(isl_set_dim_max_val(self.take(), dimension as c_int)) }
    }

    pub fn pieces(&self) -> Option<Vec<Piece>> {
        unsafe {
            let explicit = Self(isl_set_compute_divs(isl_set_copy(self.0)));
            let list = isl_set_get_basic_set_list(explicit.0);
            let pieces = (0..isl_basic_set_list_size(list)).map(|at| piece_of(isl_basic_set_list_get_at(list, at)));
            let pieces: Option<Vec<Piece>> = pieces.collect();
            isl_basic_set_list_free(list);
            pieces.filter(|_| !list.is_null())
        }
    }
}
