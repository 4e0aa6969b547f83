//! The references of a body that move through an array together, and the cache lines that they touch in a tile.

use super::{Profile, Reference};
use optitrust_analysis::{Base, Mode};
use optitrust_rules::loops::{Axis, Space};

pub const LINE_BYTES: f64 = 64.0;
/// Offsets that differ by more cells than this are in different rows.
const SHORTEST_ROW: f64 = 32.0;

pub struct Stream<'a> {
    pub first: &'a Reference,
    /// Its array, and the innermost loop round it.
    pub array: usize,
    pub body: Option<usize>,
    /// From the shortest stride.
    pub moves: Vec<(Axis, f64)>,
    /// The axes along which each iteration has its own copy.
    pub own_axes: Vec<Axis>,
    /// The rows that a stencil reads side by side: the gap between them, and their number.
    pub rows: (f64, f64),
    pub writes: bool,
    /// Every use adds to the cell in the same way.
    pub accumulates: bool,
    /// The axes along which a store is read again by a neighbouring iteration.
    pub recurs_along: Vec<Axis>,
}

/// What one statement does to one cell of a stream.
pub struct Use {
    pub stream: usize,
    pub reads: bool,
    pub writes: bool,
    /// The last statement before it that uses the cell.
    pub follows: Option<usize>,
}

pub struct Streams<'a> {
    pub all: Vec<Stream<'a>>,
    /// By statement.
    pub uses: Vec<Vec<Use>>,
    pub axes: Vec<Vec<Axis>>,
}

/// Cache lines, and the runs of neighbouring lines that they lie in.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    pub lines: f64,
    pub runs: f64,
}

impl<'a> Streams<'a> {
    pub fn new(profile: &'a Profile, space: &Space) -> Self {
        let (mut all, mut uses, mut arrays) = (Vec::<Stream>::new(), vec![], Vec::<&Base>::new());
        // For each stream, its cells with the last statement that uses each, and whether any writes it.
        let mut cells: Vec<Vec<(&Reference, usize, bool)>> = vec![];
        for (statement, references) in profile.references.iter().enumerate() {
            let (levels, mut own) = (&space.statements[statement], Vec::<(&Reference, Use)>::new());
            for reference in references {
                let base = &reference.location.base;
                let array = arrays.iter().position(|known| *known == base).unwrap_or(arrays.len());
                arrays.extend((array == arrays.len()).then_some(base));
                let body = levels.last().map(|level| level.source);
                let is_alike =
                    |it: &Stream| (it.array, it.body) == (array, body) && it.first.strides == reference.strides;
                let stream = all.iter().rposition(is_alike).unwrap_or(all.len());
                if stream == all.len() {
                    let strides = levels.iter().map(|level| level.axis).zip(reference.strides.iter().copied());
                    let mut moves = Vec::from_iter(strides.filter(|own| own.1 > 0.0));
                    moves.sort_by(|a, b| a.1.total_cmp(&b.1));
                    let own_axes = levels.iter().take(reference.own_loops).map(|level| level.axis).collect();
                    let (rows, writes, accumulates, recurs_along) = ((0.0, 1.0), false, true, vec![]);
                    all.push(Stream {
                        first: reference,
                        array,
                        body,
                        moves,
                        own_axes,
                        rows,
                        writes,
                        accumulates,
                        recurs_along,
                    });
                    cells.push(vec![]);
                }
                let (reads, writes) = (reference.mode.reads(), reference.mode.writes());
                all[stream].writes |= writes;
                all[stream].accumulates &= matches!(reference.mode, Mode::Accumulate(_));
                let is_same =
                    |other: &Reference| other.offset == reference.offset && other.location == reference.location;
                let known = cells[stream].iter().position(|cell| is_same(cell.0));
                let follows = known.map(|cell| cells[stream][cell].1);
                match known {
                    Some(cell) => cells[stream][cell] = (reference, statement, writes || cells[stream][cell].2),
                    None => cells[stream].push((reference, statement, writes)),
                }
                match own.iter_mut().find(|(other, _)| is_same(other)) {
                    Some((_, used)) => (used.reads, used.writes) = (used.reads || reads, used.writes || writes),
                    None => own.push((reference, Use { stream, reads, writes, follows })),
                }
            }
            uses.push(own.into_iter().map(|(_, used)| used).collect());
        }
        for (stream, cells) in all.iter_mut().zip(&mut cells) {
            cells.sort_by(|a, b| a.0.offset.total_cmp(&b.0.offset));
            let gaps =
                cells.windows(2).map(|pair| pair[1].0.offset - pair[0].0.offset).filter(|gap| *gap > SHORTEST_ROW);
            stream.rows = (gaps.clone().reduce(f64::min).unwrap_or(0.0), gaps.count() as f64 + 1.0);
            let is_step = |stride: f64| {
                let mut stores = cells.iter().filter(|cell| cell.2);
                stores.any(|store| cells.iter().any(|cell| (cell.0.offset - store.0.offset).abs() == stride))
            };
            stream.recurs_along = stream.moves.iter().filter(|own| is_step(own.1)).map(|own| own.0).collect();
        }
        let axes = space.statements.iter().map(|levels| levels.iter().map(|level| level.axis).collect()).collect();
        Self { all, uses, axes }
    }
}

impl Stream<'_> {
    pub fn stride(&self, axis: Axis) -> f64 {
        self.moves.iter().find(|own| own.0 == axis).map_or(0.0, |own| own.1)
    }

    pub fn is_scalar(&self) -> bool {
        self.first.location.path.is_empty()
    }

    /// Whether neighbouring iterations along two axes read the same cells, as in a convolution.
    pub fn slides(&self) -> bool {
        self.moves.windows(2).any(|pair| pair[0].1 == pair[1].1)
    }

    /// The cells in a tile with these spans, if at most `copies` of a local exist at once.
    pub fn cells(&self, spans: &[f64], copies: f64) -> f64 {
        let along = |is_own: bool| {
            let axes = self.moves.iter().filter(|own| self.own_axes.contains(&own.0) == is_own);
            axes.map(|own| spans[own.0]).product::<f64>()
        };
        along(true).min(copies) * along(false)
    }

    pub fn packed_footprint(&self, spans: &[f64], copies: f64) -> Footprint {
        let cells = self.cells(spans, copies);
        let lines = if self.is_scalar() && cells <= 1.0 { 0.0 } else { cells * self.first.cell_bytes / LINE_BYTES };
        Footprint { lines, runs: 0.0 }
    }

    pub fn footprint(&self, spans: &[f64]) -> Footprint {
        let cells_per_line = LINE_BYTES / self.first.cell_bytes;
        // The stride and length of the dimension under way; a move that lands within it lengthens it.
        let (mut dimension, mut first_length, mut runs, mut rows) = ((1.0, 1.0), None, 1.0, Some(self.rows));
        let mut extend = |(stride, iterations): (f64, f64)| {
            if iterations <= 1.0 {
            } else if stride <= dimension.0 * dimension.1 * 1.05 || (first_length.is_none() && stride < cells_per_line)
            {
                dimension.1 += stride / dimension.0 * (iterations - 1.0);
            } else {
                runs *= if first_length.is_some() { dimension.1 } else { 1.0 };
                first_length.get_or_insert(dimension.1);
                dimension = (stride, iterations);
            }
        };
        for &(axis, stride) in &self.moves {
            rows.take_if(|rows| rows.0 < stride).into_iter().for_each(&mut extend);
            extend((stride, spans[axis]));
        }
        rows.into_iter().for_each(extend);
        let (length, runs) = first_length.map_or((dimension.1, 1.0), |length| (length, runs * dimension.1));
        match self.is_scalar() {
            true => Footprint::default(),
            false => Footprint { lines: runs * ((length - 1.0) / cells_per_line + 1.0), runs },
        }
    }
}
