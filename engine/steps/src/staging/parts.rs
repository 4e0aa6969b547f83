//! Of a record, only the fields that the code uses are copied: another thread or pointer may be using the others.

use optitrust_ast::{Kind, Term};

/// The way from a cell to a part of it, through fields and constant subscripts.
#[derive(Clone, PartialEq)]
pub struct Part(Vec<Step>);

#[derive(Clone, PartialEq)]
enum Step {
    Field(optitrust_ast::Name),
    Subscript(i128),
}

impl Part {
    /// The smallest part of `cell` that holds `place` and can be assigned, and whether it is `place` itself.
    pub fn of(place: &Term, cell: &Term) -> (Self, bool) {
        let way = std::iter::successors(Some(place), |place| (!place.is(cell)).then(|| place.child(0)));
        let (mut steps, mut assignable) = (vec![], 0);
        for place in Vec::from_iter(way).into_iter().rev().skip(1) {
            steps.push(match place.kind() {
                Kind::Field(_, name) => Step::Field(name.clone()),
                Kind::Index(_, subscript) if let Some(value) = subscript.constant_value() => Step::Subscript(value),
                _ => {
                    steps.truncate(assignable);
                    return (Self(steps), false);
                }
            });
            let is_nameless = matches!(place.kind(), Kind::Field(_, name) if name.is_empty());
            if !place.ty().is_array() && !is_nameless {
                assignable = steps.len();
            }
        }
        (Self(steps), true)
    }

    /// For the name of something that belongs to this part alone.
    pub fn suffix(&self) -> String {
        let word = |step: &Step| match step {
            Step::Field(name) => format!("_{name}"),
            Step::Subscript(value) => format!("_{}", value.unsigned_abs()),
        };
        self.0.iter().map(word).collect()
    }

    pub fn holds(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    /// This part of another cell.
    pub fn within(&self, cell: &Term) -> Option<Term> {
        self.0.iter().try_fold(cell.duplicate(), |place, step| match step {
            Step::Field(name) => place.field(name),
            Step::Subscript(value) => Some(place.index(Term::int(*value))),
        })
    }
}
