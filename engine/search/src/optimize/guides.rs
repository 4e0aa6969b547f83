//! The guides worth trying for a statement, the most promising first. They depend only on how its arrays lie.

use super::{
    choice::Proposal,
    growth::STRIP,
    kernel::{Array, Kernel, Stride},
};
use crate::Cpu;

/// How far a sum runs while its cells stay in registers.
pub const RUN: usize = 512;
const TRANSPOSED_TILE: usize = 32;

pub struct Guides<'a> {
    pub kernel: &'a Kernel,
    pub cpu: Cpu,
    /// Scales the register tile's rows and the number of jammed iterations.
    pub halves: usize,
    /// No loop around the nest runs it again and again.
    pub is_outermost: bool,
}

/// A line of a guide. The lines that follow are inside it, if it is a loop.
#[derive(Clone)]
enum Line {
    /// `words for axis by size`, which may hold other statements.
    Loop(&'static str, usize, usize),
    /// A loop that holds only what follows.
    Tight(&'static str, usize, usize),
    Stage(String),
}

use Line::{Loop, Stage, Tight};

impl Guides<'_> {
    pub fn all(&self) -> Vec<Proposal> {
        let kernel = self.kernel;
        let sums = kernel.updates && !kernel.reduced().is_empty();
        let shapes = match (sums, kernel.spread().is_empty()) {
            (true, false) => [self.vector_tiles(), self.streams(), self.scalar_tiles()].into_iter().flatten().collect(),
            (true, true) => vec![],
            (false, _) if kernel.updates && kernel.result.slides => self.diagonals(),
            (false, _) => [self.contiguous_inside(), self.transposed(), self.wavefront()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>(),
        };
        let threaded = self.as_it_is().map(|text| Proposal { parallel: Some(text), serial: None, in_strips: vec![] });
        shapes.iter().map(|shape| self.proposal(shape, sums)).chain(threaded).collect()
    }

    fn proposal(&self, shape: &[Line], is_apart: bool) -> Proposal {
        let is_shared =
            |line: &Line| matches!(line, Loop("", axis, _) | Tight("", axis, _) if self.is_worth_sharing(*axis));
        let shared = shape.iter().position(is_shared).filter(|at| *at < 2);
        let mut in_strips = vec![];
        if let Some((position, strips)) = self.strips(shape) {
            let lines = [&shape[..position], &strips, &shape[position..]].concat();
            let as_before = shared.map(|at| if at < position { at } else { at + strips.len() });
            // There may be only one strip, which does not pay for starting threads again and again.
            let by_strips = (self.is_outermost && position == 0 && is_shared(&lines[0])).then_some(0);
            let parallel = as_before.into_iter().chain(by_strips).map(Some);
            in_strips.extend(parallel.chain([None]).map(|shared| self.text(&lines, shared, is_apart)));
        }
        let parallel = shared.map(|at| self.text(shape, Some(at), is_apart));
        Proposal { parallel, serial: Some(self.text(shape, None, is_apart)), in_strips }
    }

    /// A scalar grows along each loop that the shape moves into a deeper one. These lines cut those loops into
    /// strips, and go at this position in the shape.
    fn strips(&self, shape: &[Line]) -> Option<(usize, Vec<Line>)> {
        let first_line = |axis: usize| {
            shape.iter().enumerate().find_map(|(position, line)| match *line {
                Loop(_, own, size) | Tight(_, own, size) if own == axis => Some((position, size)),
                _ => None,
            })
        };
        let axes = 0..self.kernel.axes.len();
        // Each with its size in the shape, and the line that first passes it.
        let passed =
            axes.clone().filter(|&axis| self.kernel.has_at_least(axis, STRIP.isqrt() + 1)).filter_map(|axis| {
                let (own, size) = first_line(axis)?;
                let (passing, _) = axes.clone().skip(axis + 1).filter_map(first_line).min().filter(|it| it.0 < own)?;
                Some((axis, size, passing))
            });
        let passed: Vec<_> = passed.collect();
        let position = passed.iter().map(|&(_, _, passing)| passing).min()?;
        let length = if passed.len() == 1 { STRIP } else { STRIP.isqrt() };
        let strips = passed.iter().map(|&(axis, size, _)| Loop("", axis, (length / size).max(2) * size));
        Some((position, strips.collect()))
    }

    /// A guide that the source meets.
    pub fn unchanged(&self) -> String {
        self.text(&[Loop("", 0, 1)], None, false)
    }

    fn lanes(&self) -> usize {
        (self.cpu.vector_bytes / self.kernel.cell_bytes).max(1)
    }

    fn scaled(&self, count: usize) -> usize {
        (count * self.halves / 2 / (1 + self.kernel.siblings.len())).max(2)
    }

    fn is_worth_sharing(&self, axis: usize) -> bool {
        let Kernel { axes, result, .. } = self.kernel;
        let is_large = self.kernel.is_large() && (self.is_outermost || axes.len() > 1);
        self.cpu.cores > 1 && is_large && result.strides[axis] != Stride::Zero && self.kernel.has_at_least(axis, 8)
    }

    /// The axes to try as the lanes of a vector, the one along the result's rows first.
    fn lane_axes(&self) -> Vec<usize> {
        let mut axes = self.kernel.spread();
        axes.retain(|&axis| self.kernel.has_at_least(axis, self.lanes()));
        axes.sort_by_key(|&axis| self.kernel.result.strides[axis]);
        axes.truncate(1);
        axes
    }

    /// The loops outside a tile, the tile's own, and then the sum with its cells in registers.
    fn tiled(&self, tile: &[(&'static str, usize, usize)], packed: &[&Array]) -> Vec<Line> {
        let (kernel, reduced) = (self.kernel, self.kernel.reduced());
        let mut lines: Vec<Line> = kernel
            .spread()
            .into_iter()
            .filter(|axis| tile.iter().all(|own| own.1 != *axis))
            .map(|axis| Loop("", axis, 1))
            .collect();
        for (position, &(_, axis, size)) in tile.iter().rev().enumerate() {
            lines.push(Loop("", axis, size));
            lines.extend(packed.iter().filter(|_| position == 0).filter_map(|array| array.stage.clone().map(Stage)));
        }
        let is_solver = tile.iter().any(|&(_, axis, _)| kernel.is_solved_along(axis));
        lines.push(Tight(if is_solver { "split" } else { "" }, reduced[0], RUN));
        lines.extend(
            [&kernel.result].into_iter().chain(&kernel.siblings).filter_map(|array| array.stage.clone().map(Stage)),
        );
        lines.extend(reduced.iter().map(|&axis| Tight("", axis, 1)));
        lines.extend(tile.iter().map(|&(words, axis, _)| Tight(words, axis, 1)));
        lines
    }

    /// Rows of vectors in registers. An operand that every row shares is packed.
    fn vector_tiles(&self) -> Vec<Vec<Line>> {
        let (kernel, mut shapes) = (self.kernel, vec![]);
        for lanes in self.lane_axes() {
            let moving: Vec<&Array> =
                kernel.operands.iter().filter(|array| array.strides[lanes] != Stride::Zero).collect();
            let is_shared = |row: &usize| {
                *row != lanes
                    && kernel.has_at_least(*row, 4)
                    && moving.iter().all(|array| array.strides[*row] == Stride::Zero)
            };
            let most = kernel.axes[lanes].trips.map_or(usize::MAX, |trips| trips as usize / self.lanes());
            // What `split` leaves of a tile runs as scalars.
            let most = if kernel.is_solved_along(lanes) { most.min(2) } else { most };
            let width = |vectors: usize| self.lanes() * vectors.min(most);
            if let Some(row) = kernel.spread().into_iter().rfind(is_shared).filter(|_| !moving.is_empty()) {
                let packed: Vec<&Array> =
                    moving.iter().copied().filter(|array| array.stage.is_some() && !array.slides).collect();
                let is_slanted = kernel.axes.iter().any(|axis| axis.is_slanted);
                let vectors = if self.cpu.registers >= 32 && moving.len() == 1 && !is_slanted { 4 } else { 2 };
                let tile = [
                    ("unroll", row, self.scaled(if moving.len() == 1 { 6 } else { 4 })),
                    ("simd", lanes, width(vectors)),
                ];
                if moving.iter().all(|array| {
                    array.strides[lanes] == Stride::Unit || packed.iter().any(|own| std::ptr::eq(*own, *array))
                }) {
                    shapes.push(self.tiled(&tile, &packed));
                }
                shapes.extend((!packed.is_empty() && kernel.is_contiguous(lanes)).then(|| self.tiled(&tile, &[])));
            }
            if kernel.is_contiguous(lanes)
                && moving.iter().all(|array| array.slides || array.strides.contains(&Stride::Zero))
            {
                let one_row = [("simd", lanes, width(self.scaled(8)))];
                shapes.push(self.tiled(&one_row, &[]));
                // An operand that the rows share stays in the cache if they all finish one strip before the next.
                let mut strips = self.tiled(&one_row, &[]);
                let rows = kernel.spread().len() - 1;
                strips[..=rows].rotate_right(1);
                shapes.extend((rows > 0 && !moving.iter().any(|array| array.slides)).then_some(strips));
            }
        }
        shapes
    }

    /// Whole rows as vectors, with a few terms of each sum added at a time.
    fn streams(&self) -> Vec<Vec<Line>> {
        let (kernel, reduced) = (self.kernel, self.kernel.reduced());
        let last = reduced[reduced.len() - 1];
        let lanes = self
            .lane_axes()
            .into_iter()
            .filter(|&lanes| kernel.is_contiguous(lanes) && kernel.result.strides[lanes] == Stride::Unit);
        let shapes = lanes.flat_map(|lanes| {
            let outer = move || {
                (0..kernel.axes.len()).filter(move |axis| ![lanes, last].contains(axis)).map(|axis| Loop("", axis, 1))
            };
            let jammed =
                outer().chain([Tight("", last, self.scaled(4)), Tight("simd", lanes, 1), Tight("unroll", last, 1)]);
            let plain = outer().chain([Tight("", last, 1), Tight("simd", lanes, 1)]);
            let is_new = lanes + 1 < kernel.axes.len();
            [
                (!kernel.axes[lanes].is_slanted && !kernel.axes[last].is_slanted).then(|| jammed.collect()),
                is_new.then(|| plain.collect()),
            ]
        });
        shapes.flatten().collect()
    }

    /// Several sums side by side, so that none waits for its last addition.
    fn scalar_tiles(&self) -> Vec<Vec<Line>> {
        let kernel = self.kernel;
        let mut axes = kernel.spread();
        axes.retain(|&axis| kernel.has_at_least(axis, 8));
        let is_chain = kernel.reduced().iter().any(|&axis| kernel.has_at_least(axis, 16));
        let mut shapes = vec![];
        if let [.., outer, inner] = axes[..] {
            shapes
                .push(self.tiled(&[("unroll", outer, self.scaled(4)), ("unroll", inner, self.cpu.registers / 8)], &[]));
        }
        shapes.extend(axes.last().map(|&axis| self.tiled(&[("unroll", axis, self.scaled(8))], &[])));
        shapes.retain(|_| is_chain);
        shapes
    }

    /// Where each row updates the cells of the last, moved by one, a few rows update each vector in turn.
    fn diagonals(&self) -> Vec<Vec<Line>> {
        let is_pair = self.kernel.axes.len() == 2 && self.kernel.is_plain && self.kernel.is_contiguous(1);
        let shape = || vec![Loop("", 0, self.scaled(8)), Tight("skew simd", 1, 1), Tight("unroll", 0, 1)];
        Vec::from_iter(is_pair.then(shape))
    }

    /// Moves inside a loop along which every array is contiguous.
    fn contiguous_inside(&self) -> Vec<Vec<Line>> {
        let kernel = self.kernel;
        let innermost = kernel.axes.len() - 1;
        let is_better = |&axis: &usize| {
            axis != innermost && kernel.is_contiguous(axis) && kernel.result.strides[axis] == Stride::Unit
        };
        let orders = self.lane_axes().into_iter().filter(is_better).flat_map(|lanes| {
            ["simd", ""].map(|words| {
                (0..=innermost)
                    .filter(|axis| *axis != lanes)
                    .map(|axis| Loop("", axis, 1))
                    .chain([Tight(words, lanes, 1)])
                    .collect()
            })
        });
        orders.collect()
    }

    /// Tiles, where one array is contiguous along the innermost loop and another along the next.
    fn transposed(&self) -> Vec<Vec<Line>> {
        let (kernel, count) = (self.kernel, self.kernel.axes.len());
        let crosses = |array: &Array| array.strides.ends_with(&[Stride::Unit, Stride::Far]);
        let is_large = count >= 2 && (count - 2..count).all(|axis| kernel.has_at_least(axis, 4 * TRANSPOSED_TILE));
        if !is_large || !kernel.operands.iter().chain([&kernel.result]).any(crosses) {
            return vec![];
        }
        let (size, along) = (
            self.scaled(TRANSPOSED_TILE),
            if crosses(&kernel.result) { [count - 1, count - 2] } else { [count - 2, count - 1] },
        );
        let outer = (0..count - 2).map(|axis| Loop("", axis, 1));
        vec![outer.chain(along.map(|axis| Loop("", axis, size))).chain(along.map(|axis| Tight("", axis, 1))).collect()]
    }

    /// Where each cell waits for its neighbour in the row, a few rows run side by side, each behind the last.
    fn wavefront(&self) -> Vec<Vec<Line>> {
        let (kernel, count) = (self.kernel, self.kernel.axes.len());
        let is_chain = count == 2 && kernel.is_sequential[1] && kernel.is_plain && kernel.reduced().is_empty();
        if !is_chain || kernel.axes.iter().any(|axis| axis.is_slanted) || !kernel.has_at_least(1, 32) {
            return vec![];
        }
        let rows = |size, words, last| vec![Loop("", 0, size), Tight(words, 1, 1), Tight(last, 0, 1)];
        match (kernel.has_at_least(0, 32), kernel.is_sequential[0]) {
            (true, true) => vec![rows(self.scaled(4), "skew", "unroll")],
            (true, false) => vec![rows(self.scaled(4), "", "unroll"), rows(self.lanes().max(2), "", "simd")],
            (false, true) => vec![],
            (false, false) => vec![vec![Loop("", 1, 1), Tight("unroll", 0, 1)]],
        }
    }

    /// The loops in their order, shared among threads if the outermost can be.
    fn as_it_is(&self) -> Option<String> {
        let (kernel, innermost) = (self.kernel, self.kernel.axes.len() - 1);
        // In a thread's code the compiler no longer keeps in a register a cell of the array that the loop writes.
        if kernel
            .operands
            .iter()
            .any(|array| array.strides[innermost] == Stride::Zero && array.name == kernel.result.name)
        {
            return None;
        }
        let is_vector = !kernel.is_sequential[innermost]
            && kernel.is_plain
            && kernel.is_contiguous(innermost)
            && kernel.result.strides[innermost] == Stride::Unit;
        let lines: Vec<Line> = (0..=innermost)
            .map(|axis| Loop(if axis == innermost && is_vector { "simd" } else { "" }, axis, 1))
            .collect();
        (innermost > 0 && !kernel.is_sequential[0] && self.is_worth_sharing(0))
            .then(|| self.text(&lines, Some(0), false))
    }

    /// `shared` is the line whose loop is parallel. With `is_apart`, the statement gets the innermost loop to itself.
    fn text(&self, lines: &[Line], shared: Option<usize>, is_apart: bool) -> String {
        let pattern = &self.kernel.pattern;
        let is_alone = is_apart && self.kernel.is_plain && self.kernel.has_company;
        let core = if is_alone { pattern.clone() } else { format!("... contains {{ {pattern} }} ...") };
        lines.iter().enumerate().rev().fold(core, |inside, (position, line)| match line {
            Stage(array) => format!("stage {array}\n{inside}"),
            Loop(words, axis, size) | Tight(words, axis, size) => {
                let parallel = if shared == Some(position) { "parallel" } else { "" };
                let by = if *size > 1 { format!("by {size}") } else { String::new() };
                let is_open = matches!(line, Loop(..)) && position + 1 < lines.len();
                let open = if is_open { "..." } else { "" };
                format!("{parallel} {words} for {} {by} {{\n{open}\n{inside}\n{open}\n}}", self.kernel.axes[*axis].name)
            }
        })
    }
}
