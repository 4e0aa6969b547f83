//! The imperative λ-calculus. Internal to OptiTrust: this API may change in any release.
//!
//! Terms are immutable and shared. A variable is a cell, read with [`Kind::Get`] and written with [`Kind::Set`].
//! Conversions are implicit exactly where C's are, so a term means what its printed form means.

mod alignment;
mod build;
mod constant;
mod diagnostic;
mod directive;
mod effects;
mod hygiene;
mod jumps;
mod path;
mod source;
mod term;
mod traverse;
mod types;
mod var;

pub use alignment::{Alignment, Lowering};
pub use constant::gcd;
pub use diagnostic::{Diagnostic, Label, Result, Severity};
pub use directive::{Atomic, Clause, Construct, Directive, Outcome, PrivateCopy};
pub use effects::IsPure;
pub use hygiene::{fresh_name, has_word, restore_hygiene, words};
pub use jumps::Jump;
pub use path::Path;
pub use source::{SourceFile, Span};
pub use term::{
    BinOp, Form, Function, Kind, Loop, LoopMode, NodeId, Notes, Opaque, Parallel, Repeat, Term, TypeDef, UnOp,
};
pub use types::{Field, FloatType, IntType, Qualifiers, Record, Signature, Type, TypeKind};
pub use var::{Storage, Var};

/// An identifier, or another short piece of shared text.
pub type Name = std::sync::Arc<str>;
