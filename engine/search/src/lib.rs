//! Sketches, saturation and extraction. Internal to OptiTrust: this API may change in any release.
//!
//! The search proposes and the steps prove. [`explore`] takes each guide of a sketch through these modules:
//!
//! | module | job |
//! | --- | --- |
//! | `choices`, `rank` | choose branches and sizes, by the cycles that `cost` estimates |
//! | `reading`, `prepare` | find which code the guide means; inline, store, skew and split as it needs |
//! | `model` | number the statements, align the loops, and answer questions on dependences |
//! | `extract` | match the guide against the e-graph, which yields a `plan`; `explain` says why there is none |
//! | `realise` | turn the plan into calls of checked steps |
//! | `pipeline` | in place of the above, place the stages of a stencil pipeline as a guide directs |
//! | `trapezoids` | likewise, tile a stencil's loop in time |
//! | `worth` | find the sizes below which the new code does not pay |
//! | `appraisal` | count and estimate, for reports |
//! | `schedule`, `optimize` | with no guide, normalise the loops, saturate the e-graph round each body, and extract its cheapest schedule |

mod appraisal;
mod choices;
mod cost;
mod explain;
mod explore;
mod extract;
mod model;
mod optimize;
mod pipeline;
mod plan;
mod prepare;
mod rank;
mod reading;
mod realise;
mod rewritings;
mod schedule;
pub mod sketch;
mod trapezoids;
mod worth;

pub use appraisal::{demand, expected_gain, is_pipeline};
pub use cost::{Counts, Cpu, Sizes};
pub use explore::explore;
pub use optimize::{fill, optimize};
pub use prepare::function_to_rewrite;

use optitrust_ast::{NodeId, Result, SourceFile, Span};
use optitrust_steps::{Session, Target};
use sketch::{Form, Guide, Sketch};

#[derive(Clone)]
pub struct Settings<'a> {
    /// Overrides the sketch's `function` line.
    pub function: Option<&'a str>,
    /// Confines the search to the matches of a target, whatever the function.
    pub within: Option<Target>,
    /// Evaluates the text after a sketch's `at`.
    pub read_target: fn(&Span) -> Result<Target>,
    pub cpu: Cpu,
    pub sizes: Sizes,
    /// Those of the sizes that are only typical, so that no code is specialised on them.
    pub varying: Vec<String>,
    /// How many alternatives to carry out.
    pub wanted: usize,
    /// Saturates each e-graph before extracting. The result is the same: this is for measuring what guidance saves.
    pub unguided: bool,
}

impl Settings<'_> {
    pub fn new(cpu: Cpu, read_target: fn(&Span) -> Result<Target>) -> Self {
        Self {
            function: None,
            within: None,
            read_target,
            cpu,
            sizes: Sizes::new(),
            varying: vec![],
            wanted: 1,
            unguided: false,
        }
    }
}

/// A program of the sketched shape that the steps have accepted.
#[derive(Clone)]
pub struct Alternative {
    pub session: Session,
    /// The name of the function that was searched.
    pub function: String,
    /// The sketch with its choices made.
    pub shape: Sketch,
    /// The cost model's estimate for the code of the last guide.
    pub cycles: f64,
    pub counts: Counts,
    /// The input had the shape already.
    pub is_unchanged: bool,
    /// What the last pass makes of it, if the search had to know.
    pub code: Option<optitrust_lower::Output>,
}

impl Alternative {
    /// The function as it is.
    pub fn unchanged(session: &Session, function: NodeId) -> Result<Self> {
        let name = session.program().term(function)?.as_function().map(|own| own.var.to_string()).unwrap_or_default();
        let span = Span::new(&SourceFile::new("sketch", name.as_str()), 0..name.len());
        let guides = vec![Guide { at: None, items: vec![Form::Open.into()] }];
        let shape = Sketch { function: Some((name.as_str().into(), span)), guides, ..Sketch::default() };
        let (cycles, counts) = Default::default();
        Ok(Self { session: session.clone(), function: name, shape, cycles, counts, is_unchanged: true, code: None })
    }
}
