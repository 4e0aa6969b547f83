//! Proves that a function does the same in two files. Internal to OptiTrust: this API may change in any release.
//!
//! Both are run with concrete sizes and symbolic data, so a proof holds for all data at those sizes. Nothing here uses
//! the analysis or the steps, so a fault in those cannot hide from it.
//!
//! `compile` turns terms into `code`, which the `machine` runs for a caller, the `world`, making a `graph` of
//! expressions. `judge` compares one call, with the help of `equal`, and `search` chooses the calls.

mod arms;
mod code;
mod compile;
mod data;
mod equal;
mod graph;
mod judge;
mod layout;
mod machine;
mod pair;
mod scalar;
mod search;
mod value;
mod world;
mod write_back;

use optitrust_ast::{Diagnostic, Result, Span};
use optitrust_c::Unit;
use std::fmt;

/// The values of arguments, fields and cells, the lengths of buffers, and pointers into other buffers, by name.
pub type Arguments = Vec<(String, String)>;

/// Which pointers that are not `restrict` are also made to overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Overlaps {
    None,
    /// Those of a program that compares their addresses, since it then claims to allow for that.
    #[default]
    IfCompared,
    All,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The most operations, of some nanoseconds each. The outcome depends on this, and never on the clock. Unless
    /// `is_output` is set, as many again may go to code that only large calls run.
    pub budget: i64,
    /// Allows the algebra of real numbers, and this error relative to a buffer's largest value.
    pub tolerance: Option<f64>,
    pub fixed: Arguments,
    pub overlaps: Overlaps,
    /// A buffer ends at the last cell that the reference touches.
    pub ends_tightly: bool,
    /// The second file is our output. It must agree on every call on which the first is defined, even one with a
    /// negative size or with rows that overlap, and must print by the same calls. No tests are planned for it.
    pub is_output: bool,
    /// The globals that no other file can name are each program's own affair, and are not compared.
    pub hides_globals: bool,
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub text: String,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub enum Symptom {
    Differs {
        place: String,
        expected: String,
        found: String,
    },
    /// These read on from the function's name.
    Races(String),
    Faults(String),
}

/// What a concrete run showed.
#[derive(Clone, Debug)]
pub struct Finding {
    pub symptom: Symptom,
    /// As `m=3 n=40 on 2 threads`.
    pub call: String,
    /// The data that the cell depends on, as `x[0]=NaN`, if there is little of it.
    pub inputs: Vec<String>,
    pub labels: Vec<Remark>,
}

/// A statement that one file has and the other lacks, and that no proved call ran.
#[derive(Clone, Debug)]
pub struct Unreached {
    pub span: Option<Span>,
    /// A call that should run it, if one was found.
    pub call: Option<Arguments>,
    /// That call was seen to begin it, and is among [`Report::tests`].
    pub is_tested: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub finding: Option<Finding>,
    /// Why the calls that were tried are not all proved.
    pub doubt: Option<Remark>,
    pub unreached: Vec<Unreached>,
    /// How many more such statements the fixed arguments keep from running.
    pub excluded: usize,
    /// The calls that are proved for all data.
    pub sizes: Vec<String>,
    /// The least and greatest value of each size in those.
    pub ranges: Vec<(String, i64, i64)>,
    /// The proof uses the algebra of real numbers, which it also does if the reference lets OpenMP reorder reals.
    pub is_relaxed: bool,
    /// Some buffers could overlap, and did so in no call.
    pub assumes_apart: bool,
    /// Calls for the compiled code: those that are too large to prove, and those that have no proof.
    pub tests: Vec<Arguments>,
}

impl Remark {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), span: None }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)?;
        self.span.iter().try_for_each(|span| write!(f, " ({span})"))
    }
}

impl Report {
    pub fn doubting(why: impl Into<String>) -> Self {
        Self { doubt: Some(Remark::new(why)), ..Self::default() }
    }

    /// `None` if there is a proof.
    pub fn why_unproved(&self) -> Option<Remark> {
        let of_finding = self.finding.as_ref().map(|finding| Remark::new(format!("on other data it {finding}")));
        let of_unreached = self.unreached.first().map(|statement| {
            let why = if statement.call.is_some() { "needs too large a call" } else { "ran in no call" };
            Remark { text: format!("a changed statement {why}"), span: statement.span.clone() }
        });
        of_finding.or(self.doubt.clone()).or(of_unreached)
    }
}

impl Finding {
    /// `subject` names the function.
    pub fn refusal(&self, subject: &str) -> Diagnostic {
        self.labels.iter().fold(Diagnostic::refused(format!("{subject} {self}")), |error, label| match &label.span {
            Some(span) => error.label(span, &label.text),
            None => error,
        })
    }
}

/// It reads on from the function's name.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.symptom {
            Symptom::Differs { place, expected, found } => write!(f, "differs: {place} is {found}, not {expected}"),
            Symptom::Races(what) | Symptom::Faults(what) => f.write_str(what),
        }?;
        write!(f, ", with {}", self.call)?;
        if self.inputs.is_empty() { Ok(()) } else { write!(f, ", and {}", self.inputs.join(" ")) }
    }
}

/// Compares the function `name` of two [literal](Unit::literal) files, of which the first is right.
pub fn prove(units: [&Unit; 2], name: &str, options: &Options) -> Result<Report> {
    optitrust_c::on_deep_stack(|| {
        Ok(pair::Pair::new(units, name, options).map_or_else(Report::doubting, |mut pair| search::search(&mut pair)))
    })
}
