//! Edits of the tree. They reach a session only through a basic step.

use crate::{Position, Program};
use optitrust_ast::{Diagnostic, Kind, NodeId, Notes, Result, Span, Term};

impl Program {
    /// Puts `new` where `id` is, as it is. For a statement, [`Self::splice`] also keeps the comments.
    pub fn replace(&mut self, id: NodeId, new: Term) -> Result<()> {
        self.root = self.root.replace_at(&self.path(id)?, new);
        Ok(())
    }

    pub fn replace_root(&mut self, root: Term) {
        self.root = root;
    }

    /// Takes the unit that has read more code, for the items of it that `root` holds.
    pub fn extend(&mut self, unit: optitrust_c::Unit, root: Term) {
        (self.unit, self.root) = (unit.into(), root);
    }

    /// Says that different choices give different cells of the array, and that `subscripts` are within its length.
    pub fn note_delocalized(&mut self, array: optitrust_ast::Var, subscripts: Vec<NodeId>) {
        std::sync::Arc::make_mut(&mut self.delocalized).insert(array, subscripts);
    }

    /// To be called when code calls a function that it did not before.
    pub fn forget_settings(&mut self) {
        self.settings = Default::default();
    }

    /// Puts any number of statements where the statement `id` is.
    ///
    /// Its comments stay in the block unless the new statements have them; its marks go to the first new statement,
    /// unless it survives among them.
    pub fn splice(&mut self, id: NodeId, new: Vec<Term>) -> Result<()> {
        let (block, index) = self.block_around(id)?;
        if block.statements()[index].id() != id {
            return Err(Diagnostic::unusable("the target is not a statement").at(&self.term(id)?, "it matches this"));
        }
        self.splice_range(block.id(), index..index + 1, new)
    }

    /// [`Self::splice`] for consecutive statements of a block.
    pub fn splice_range(&mut self, block: NodeId, range: std::ops::Range<usize>, mut new: Vec<Term>) -> Result<()> {
        let mut block = self.term(block)?;
        let mut statements = block.statements().to_vec();
        let Notes { marks, before, after, .. } = lost_notes(&statements[range.clone()], &new);
        let orphans = match new.len() {
            0 => [before, after].concat(),
            count => {
                if !before.is_empty() || !marks.is_empty() {
                    new[0] = new[0].with_notes(|notes| {
                        notes.before.splice(0..0, before);
                        notes.marks.extend(marks);
                    });
                }
                if !after.is_empty() {
                    new[count - 1] = new[count - 1].with_notes(|notes| notes.after.extend(after));
                }
                vec![]
            }
        };
        if !orphans.is_empty() {
            match statements.get_mut(range.end) {
                Some(next) => *next = next.with_notes(|notes| drop(notes.before.splice(0..0, orphans))),
                None => block = block.with_notes(|notes| drop(notes.after.splice(0..0, orphans))),
            }
        }
        statements.splice(range, new);
        self.replace(block.id(), block.with_statements(statements))
    }

    pub fn insert(&mut self, position: Position, new: Vec<Term>) -> Result<()> {
        let (block, index) = self.gap(position)?;
        self.splice_range(block.id(), index..index, new)
    }

    /// Removes a statement and leaves its comments.
    pub fn remove(&mut self, id: NodeId) -> Result<()> {
        self.splice(id, vec![])
    }

    /// Removes a statement with its comments, to put it elsewhere.
    pub fn take(&mut self, id: NodeId) -> Result<Term> {
        let statement = self.term(id)?;
        self.replace(id, statement.with_notes(|notes| *notes = Notes::default()))?;
        self.remove(id)?;
        Ok(statement)
    }

    /// Changes a term's marks, which no token shows, so the code around it keeps its spelling.
    pub fn edit_marks(&mut self, id: NodeId, edit: impl FnOnce(&mut Vec<optitrust_ast::Name>)) -> Result<()> {
        let path = self.path(id)?;
        let marked = self.root.at(&path).with_notes(|notes| edit(&mut notes.marks));
        self.root = self.root.along(&path).into_iter().zip(&path.0).rev().fold(marked, |new, (parent, &position)| {
            parent.replace_at(&optitrust_ast::Path(vec![position]), new).spelled_as(parent)
        });
        Ok(())
    }
}

/// The comments and marks of the `old` statements that `new` does not carry.
fn lost_notes(old: &[Term], new: &[Term]) -> Notes {
    let survivors = || new.iter().flat_map(Term::descendants);
    let is_lost = |comment: &&Span| {
        !survivors().any(|term| term.notes().before.contains(comment) || term.notes().after.contains(comment))
    };
    let mut lost = Notes::default();
    for statement in old {
        let notes = statement.notes();
        lost.before.extend(notes.before.iter().filter(is_lost).cloned());
        // What follows a block's last statement is inside its braces, and has no line to stay on.
        let trailing = if matches!(statement.kind(), Kind::Seq(_)) { &mut lost.before } else { &mut lost.after };
        trailing.extend(notes.after.iter().filter(is_lost).cloned());
        let is_kept = |mark| survivors().any(|term| term.notes().marks.contains(mark));
        lost.marks.extend(notes.marks.iter().filter(|mark| !is_kept(mark)).cloned());
    }
    lost
}
