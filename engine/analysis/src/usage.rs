//! Accesses and proofs in words, for traces.

use crate::{Access, Assumption, Footprint, Location, Mode, Proof};

/// The distinct uses that the accesses make of resources, such as `reads B[j + k * n]`.
pub fn usage(accesses: &[Access]) -> Vec<String> {
    distinct(accesses.iter().map(|access| {
        let verb = match access.mode {
            Mode::Read => "reads",
            Mode::Write => "writes",
            Mode::Update => "modifies",
            Mode::Accumulate(_) => "accumulates into",
        };
        format!("{verb} {}", access.location)
    }))
}

impl Proof {
    /// What the proof leaves to the guard, and which reductions it reorders.
    pub fn explanations(&self) -> Vec<String> {
        let name = |footprint: &Footprint| Location::whole(footprint.base.clone()).to_string();
        let (assumptions, accesses) = (self.assumptions(), self.reordered());
        let tested = assumptions.iter().map(|assumption| match assumption {
            Assumption::Never(_) | Assumption::Size(..) => "the guard tests the lengths of rows and ranges".into(),
            Assumption::Fits { value, .. } => format!("the guard tests that `{value}` does not wrap around"),
            Assumption::DistinctRows(all) => {
                format!("the rows of `{}` do not overlap", crate::Location::whole(all[0].base.clone()))
            }
            Assumption::Disjoint(a, b) => {
                let mut names = [name(a), name(b)];
                names.sort();
                format!("the guard tests that `{}` and `{}` do not overlap", names[0], names[1])
            }
            Assumption::Pays(_) => "the guard tests that the call has enough work".into(),
            Assumption::Test(_) => "the guard tests the values that the step relies on".into(),
        });
        let reordered = accesses.iter().map(|access| format!("the reduction into {} may be reordered", access.name()));
        distinct(tested.chain(reordered))
    }
}

fn distinct(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    lines.filter(|line| seen.insert(line.clone())).collect()
}
