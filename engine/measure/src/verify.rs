//! Comparing one function in two files.

use crate::{
    build::Purpose,
    process::Deadline,
    workload::{Checks, Coverage, Fault, PATIENCE, Reference, Setup},
};
use optitrust_ast::Result;
use std::path::Path;

pub struct Verdict {
    pub coverage: Coverage,
    /// `None` if the two agree.
    pub fault: Option<Fault>,
}

/// A reference that cannot be run is an error; a candidate that cannot be run is a fault.
pub fn verify(setup: &Setup, reference: &Path, candidate: &Path, checks: Checks) -> Result<Verdict> {
    let mut workload = setup.workload(&std::env::temp_dir(), Deadline::default(), false)?;
    let (workshop, sanitize) = (workload.workshop(), checks.sanitize);
    let (program, candidate) = rayon::join(
        || workshop.build(reference, Purpose::Reference { sanitize }),
        || workshop.build(candidate, Purpose::Candidate { sanitize }),
    );
    let (reference, candidate) = (Reference { program: program?, name: reference.display().to_string() }, candidate?);
    let coverage = workload.record(&reference, checks)?;
    Ok(Verdict { coverage, fault: workload.check(&candidate, PATIENCE.min(setup.timeout))? })
}
