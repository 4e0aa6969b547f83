//! Addresses of terms.

use crate::{NodeId, Term};

/// The way from a root to one of its parts: at each level, a position in [`Term::children`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<usize>);

impl Path {
    pub fn child(&self, position: usize) -> Self {
        Self([&self.0[..], &[position]].concat())
    }

    /// The parent's path, and the position in the parent.
    pub fn split_last(&self) -> Option<(Self, usize)> {
        self.0.split_last().map(|(last, parent)| (Self(parent.to_vec()), *last))
    }

    /// Whether `other` is this path or leads through it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }
}

impl Term {
    pub fn child(&self, position: usize) -> &Term {
        if let crate::Kind::Seq(items) = self.kind() { &items[position] } else { self.children()[position] }
    }

    /// The terms along `path`, from this one to its end. The path must come from this tree.
    pub fn along(&self, path: &Path) -> Vec<&Term> {
        let mut terms = vec![self];
        for &position in &path.0 {
            terms.push(terms[terms.len() - 1].child(position));
        }
        terms
    }

    pub fn at(&self, path: &Path) -> &Term {
        path.0.iter().fold(self, |term, &position| term.child(position))
    }

    pub fn path_to(&self, id: NodeId) -> Option<Path> {
        fn backwards(term: &Term, id: NodeId) -> Option<Vec<usize>> {
            if term.id() == id {
                return Some(vec![]);
            }
            let (least, greatest) = term.id_range();
            if id < least || greatest < id {
                return None;
            }
            term.children().into_iter().enumerate().find_map(|(position, child)| {
                let mut positions = backwards(child, id)?;
                positions.push(position);
                Some(positions)
            })
        }
        Some(Path(backwards(self, id)?.into_iter().rev().collect()))
    }

    /// This tree with `new` at the end of `path`.
    pub fn replace_at(&self, path: &Path, new: Term) -> Term {
        self.along(path).into_iter().zip(&path.0).rev().fold(new, |new, (parent, &position)| {
            let mut positions = 0..;
            parent.map_children(|child| if positions.next() == Some(position) { new.clone() } else { child.clone() })
        })
    }
}
