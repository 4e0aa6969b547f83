//! Comparing one function in two files.

use crate::{
    build::{Purpose, Workshop},
    process::Deadline,
    workload::{Checks, Coverage, Fault, PATIENCE, Reference, Setup},
};
use optitrust_ast::Result;
use std::path::Path;

pub struct Verdict {
    pub coverage: Coverage,
    /// `None` if the two agree when the compiler rounds as the source spells.
    pub fault: Option<Fault>,
    /// What is wrong only under the user's own flags, which let the compiler round otherwise.
    pub fault_as_given: Option<Fault>,
}

/// A reference that cannot be run is an error; a candidate that cannot be run is a fault.
pub fn verify(setup: &Setup, reference: &Path, candidate: &Path, checks: Checks) -> Result<Verdict> {
    let mut workload = setup.workload(&std::env::temp_dir(), Deadline::default(), false)?;
    let (sanitize, patience) = (checks.sanitize, PATIENCE.min(setup.timeout));
    let build = |workshop: &Workshop, ours: Purpose, theirs: Purpose| -> Result<_> {
        let programs = rayon::join(|| workshop.build(reference, ours), || workshop.build(candidate, theirs));
        Ok((Reference { program: programs.0?, name: reference.display().to_string() }, programs.1?))
    };
    let exact = build(workload.workshop(), Purpose::Reference { sanitize }, Purpose::Candidate { sanitize })?;
    let coverage = workload.record(&exact.0, checks)?;
    let (fault, mut fault_as_given) = (workload.check(&exact.1, patience)?, None);
    if fault.is_none() && !setup.build.dialect.keeps_bits {
        let given = build(workload.workshop(), Purpose::AsGiven, Purpose::AsGiven)?;
        workload.record_again(&given.0)?;
        fault_as_given = workload.check(&given.1, patience)?;
    }
    Ok(Verdict { coverage, fault, fault_as_given })
}
