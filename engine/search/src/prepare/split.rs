//! `split`: a loop that ends at a tiled index is cut at the start of the tile, so that its first part is a rectangle.

use super::{Preparation, Prepared};
use crate::{
    explain::unreachable,
    model::{Mention, is_mention},
    sketch::{By, Item, all_items},
};
use optitrust_ast::{Diagnostic, NodeId, Result};
use optitrust_steps::{
    Session,
    reordering::{
        loop_split_range::{Cut, split_range},
        loop_tile::tile,
    },
};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    statement: NodeId,
    /// Positions among the loops round the statement, from the innermost.
    cut: usize,
    tiled: usize,
    size: u64,
}

impl Split {
    pub(super) fn apply(&self, session: &mut Session) -> Result<()> {
        let around = |session: &Session, position: usize| -> Result<NodeId> {
            let loops = session.program().loops_around(self.statement)?;
            Ok(loops[loops.len() - 1 - position].id())
        };
        let tiles = tile(session, around(session, self.tiled)?, self.size.into(), None, false)?;
        let first = session.program().for_loop(tiles)?.1.index.name().to_owned();
        split_range(session, around(session, self.cut)?, &Cut::At(first))
    }
}

impl Prepared {
    /// This program with the guide's `split` loops cut.
    pub fn with_splits(self: &Arc<Self>, guide: &[Item]) -> Result<Arc<Self>> {
        let mut marked = all_items(guide).filter(|item| item.as_for().is_some_and(|header| header.words.split));
        marked.try_fold(self.clone(), |prepared, item| {
            let mentions = prepared.model.mentions(guide);
            let split = mentions.iter().find_map(|mention| prepared.split_for(item, mention)).ok_or_else(|| {
                Diagnostic::refused("the loop does not end at the index of an enclosing loop with a fixed `by`")
                    .help("`split` needs a statement inside it, as in `for i by 8 { ... split for j by 512 { ... x -= _; ... } ... }`")
            });
            split.and_then(|split| prepared.after(Preparation::Split(split))).map_err(|error| unreachable(error, item))
        })
    }

    fn split_for(&self, item: &Item, mention: &Mention) -> Option<Split> {
        let (model, statement) = (&self.model, &self.model.statements[mention.statement]);
        let position = |item: &Item| {
            statement.loops.iter().rev().position(|&source| is_mention(item, &model.loops[source], &model.names))
        };
        let header = |position: usize| model.header(statement.loops[statement.loops.len() - 1 - position]);
        let outside = &mention.loops[..mention.loops.iter().position(|own| std::ptr::eq(*own, item))?];
        let cut = position(item)?;
        outside.iter().rev().find_map(|outer| {
            let (By::Size(size @ 2..), tiled) = (outer.as_for()?.by.clone(), position(outer)?) else { return None };
            let is_slanted = tiled > cut && header(cut).stop.mentions(&header(tiled).index);
            is_slanted.then_some(Split { statement: statement.term.id(), cut, tiled, size })
        })
    }
}
