//! Sets of statement instances.

use std::{collections::BTreeSet, sync::Arc};

/// An index that loops of several nests may share. Only loops along one axis can be fused.
pub type Axis = usize;

/// The span of an axis that no loop has narrowed.
pub const WHOLE: u64 = u64::MAX;

/// A loop of the source round a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// Tells the source's loops apart.
    pub source: usize,
    pub axis: Axis,
}

/// The source's statements, in its order, each with its loops from the outermost. These have distinct axes.
#[derive(Clone, Debug, Default)]
pub struct Space {
    pub statements: Vec<Vec<Level>>,
}

/// The instances of some statements within one tile.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block {
    /// Ascending, and not empty.
    statements: Arc<[usize]>,
    /// How many iterations the tile covers along each axis of these statements where that is more than one, by axis.
    spans: Arc<[(Axis, u64)]>,
    /// Pairs of a cut axis and a tiled one: along the first, only the iterations that the whole tile runs.
    rectangles: Vec<(Axis, Axis)>,
}

impl Block {
    pub fn statements(&self) -> &[usize] {
        &self.statements
    }

    /// The axes that still need a loop, with their spans.
    pub fn spans(&self) -> &[(Axis, u64)] {
        &self.spans
    }

    pub fn span(&self, axis: Axis) -> u64 {
        self.spans.iter().find(|(other, _)| *other == axis).map_or(1, |(_, span)| *span)
    }

    pub fn with_span(&self, axis: Axis, span: u64) -> Self {
        let others = self.spans.iter().copied().filter(|(other, _)| *other != axis);
        let spans: BTreeSet<_> = others.chain((span > 1).then_some((axis, span))).collect();
        Self { spans: spans.into_iter().collect(), ..self.clone() }
    }

    pub(super) fn joined(&self, other: &Self) -> Self {
        let mut statements = [self.statements(), other.statements()].concat();
        statements.sort_unstable();
        let spans: BTreeSet<_> = self.spans.iter().chain(other.spans()).copied().collect();
        Self { statements: statements.into(), spans: spans.into_iter().collect(), rectangles: self.rectangles.clone() }
    }

    pub fn rectangles(&self) -> &[(Axis, Axis)] {
        &self.rectangles
    }

    pub(super) fn with_rectangle(mut self, cut: Axis, tile: Axis) -> Self {
        self.rectangles.push((cut, tile));
        self.rectangles.sort_unstable();
        self
    }
}

impl Space {
    /// All instances of these statements.
    pub fn whole(&self, statements: &[usize]) -> Block {
        let axes = statements.iter().flat_map(|&statement| &self.statements[statement]).map(|level| level.axis);
        let spans: BTreeSet<_> = axes.map(|axis| (axis, WHOLE)).collect();
        self.part(&Block { statements: [].into(), spans: spans.into_iter().collect(), rectangles: vec![] }, statements)
    }

    /// Some statements of a block, in the same tile.
    pub fn part(&self, block: &Block, statements: &[usize]) -> Block {
        let is_used = |axis: Axis| statements.iter().any(|&statement| self.depth(statement, axis).is_some());
        let mut statements = statements.to_vec();
        statements.sort_unstable();
        Block {
            statements: statements.into(),
            spans: block.spans.iter().copied().filter(|span| is_used(span.0)).collect(),
            rectangles: block.rectangles.clone(),
        }
    }

    /// The statements of the block that have a loop along `axis`.
    pub fn along(&self, block: &Block, axis: Axis) -> Block {
        let statements = block.statements.iter().copied().filter(|&statement| self.depth(statement, axis).is_some());
        self.part(block, &Vec::from_iter(statements))
    }

    /// How many of the statement's loops are outside the one along `axis`, if it has one.
    pub fn depth(&self, statement: usize, axis: Axis) -> Option<usize> {
        self.statements[statement].iter().position(|level| level.axis == axis)
    }

    /// The statement's loops that the block leaves to run, in the source's order.
    pub fn remaining(&self, block: &Block, statement: usize) -> impl Iterator<Item = Level> {
        self.statements[statement].iter().copied().filter(|level| block.span(level.axis) > 1)
    }

    /// The axes along which one loop could run the whole block, in the order of its first statement.
    pub fn common_axes(&self, block: &Block) -> Vec<Axis> {
        let is_common = |axis: &Axis| block.statements.iter().all(|&statement| self.depth(statement, *axis).is_some());
        self.remaining(block, block.statements[0]).map(|level| level.axis).filter(is_common).collect()
    }

    /// The block's outermost statements when it runs in the source's order: its nests, and what stands between them.
    pub fn nests<'a>(&self, block: &'a Block) -> Vec<&'a [usize]> {
        let outermost = |statement| self.remaining(block, statement).next();
        block.statements.chunk_by(|&a, &b| outermost(a).is_some() && outermost(a) == outermost(b)).collect()
    }
}
