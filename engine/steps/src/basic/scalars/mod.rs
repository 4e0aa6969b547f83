//! The steps on variables, expressions and statements.

pub mod arith_reciprocal;
pub mod cleanup_std;
pub mod expr_replace;
pub mod flow_insert_if;
pub mod flow_only_when;
pub mod flow_to_select;
pub mod instr_accumulate;
pub mod instr_delete;
pub mod instr_insert;
pub mod instr_read_last_write;
pub mod instr_sink_if;
pub mod marks;
pub mod rewrite_chain;
pub mod rewrite_equiv_at;
pub mod sequence_elim;
pub mod specialize_assume;
pub mod specialize_variable;
pub mod variable_bind;
pub mod variable_bind_syntactic;
pub mod variable_init;
pub mod variable_inline;
pub mod variable_intro_pattern_array;
pub mod variable_local_name;
pub mod variable_localize;
pub mod variable_rename;
pub mod variable_reuse;
