//! The steps on arrays, structures and the units of data.

pub mod accesses;
pub mod accesses_precision;
pub mod align;
pub mod matrix_biject;
pub mod matrix_bulk;
pub mod matrix_delocalize;
pub mod matrix_elim;
pub mod matrix_inline_constant;
pub mod matrix_localize;
pub mod matrix_mops;
pub mod matrix_recover_dims;
pub mod matrix_reorder_dims;
pub mod matrix_shrink;
pub mod matrix_stage;
pub mod matrix_storage_folding;
pub mod matrix_store_in;
pub mod matrix_tile;
pub mod struct_reveal_field;
pub mod struct_set_explicit;
pub mod struct_to_variables;
