//! Comparing one function in two files.

use crate::{
    build::{Purpose, Workshop},
    process::Deadline,
    workload::{Assignments, Checks, Coverage, Fault, PATIENCE, Reference, Setup},
};
use optitrust_ast::Result;
use std::path::Path;

/// The first calls have sizes of up to some tens, which reach vectorised loops.
const FEW_CALLS: usize = 5;

/// What to try beside the usual calls on random data.
#[derive(Default)]
pub struct Extras {
    pub calls: Vec<Assignments>,
    /// Extreme integers and large reals; without a tolerance also signed zeros, infinities and NaN.
    pub has_extremes: bool,
}

pub struct Verdict {
    pub coverage: Coverage,
    /// `None` if the two agree when the compiler rounds as the source spells.
    pub fault: Option<Fault>,
    /// What is wrong only under the user's own flags, which let the compiler round otherwise.
    pub fault_as_given: Option<Fault>,
}

/// A reference that cannot be run is an error; a candidate that cannot be run is a fault.
pub fn verify(setup: &Setup, [reference, candidate]: [&Path; 2], checks: Checks, extras: &Extras) -> Result<Verdict> {
    let mut workload = setup.workload(&std::env::temp_dir(), Deadline::default(), false)?;
    let (sanitize, patience) = (checks.sanitize, PATIENCE.min(setup.timeout));
    let build = |workshop: &Workshop, ours: Purpose, theirs: Purpose| -> Result<_> {
        let programs = rayon::join(|| workshop.build(reference, ours), || workshop.build(candidate, theirs));
        Ok((Reference { program: programs.0?, name: reference.display().to_string() }, programs.1?))
    };
    let exact = build(workload.workshop(), Purpose::Reference { sanitize }, Purpose::Candidate { sanitize })?;
    let screen = extras.has_extremes.then(|| workload.workshop().build(reference, Purpose::Screen)).transpose()?;
    workload.extend(&extras.calls, screen);
    let coverage = workload.record(&exact.0, checks)?;
    let (fault, mut fault_as_given) = (workload.check(&exact.1, patience)?, None);
    if fault.is_none() && !setup.build.dialect.keeps_bits {
        let given = build(workload.workshop(), Purpose::AsGiven, Purpose::AsGiven)?;
        workload.record_again(&given.0, usize::MAX)?;
        fault_as_given = workload.check(&given.1, patience)?;
    } else if fault.is_none() && !sanitize && checks.tolerance.is_none() {
        // The reference's traps change how it is vectorised, and gcc's vectoriser may fuse against the flags.
        let program = workload.workshop().build(reference, Purpose::AsGiven)?;
        workload.record_again(&Reference { program, ..exact.0 }, FEW_CALLS)?;
        fault_as_given = workload.check(&exact.1, patience)?;
    }
    Ok(Verdict { coverage, fault, fault_as_given })
}
