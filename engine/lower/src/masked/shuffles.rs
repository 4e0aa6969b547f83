//! Lanes that change places.

use super::lanes::Lanes;
use optitrust_ast::{BinOp, Term};

impl Lanes<'_> {
    pub fn reversed(&mut self, vector: Term) -> Term {
        let vector = self.named("cells", vector);
        self.shuffled(&vector, &vector, (0..self.count).rev())
    }

    /// Transposes each square of pieces, which have as many lanes as there are rows.
    pub fn transposed(&mut self, mut rows: Vec<Term>) -> Vec<Term> {
        let (side, count) = (rows.len(), self.count);
        for _ in 0..side.ilog2() {
            let interleaved = |at: usize| {
                let picks =
                    (0..count).map(|lane| lane % 2 * count + lane / side * side + at % 2 * side / 2 + lane % side / 2);
                self.shuffled(&rows[at / 2], &rows[at / 2 + side / 2], picks)
            };
            rows = (0..side).map(interleaved).collect();
        }
        rows
    }

    /// The vector in which each lane is that of the source that `origin` names.
    pub fn picked(&mut self, sources: &[Term], origin: impl Fn(usize) -> (usize, usize)) -> Term {
        let count = self.count;
        let mut all = sources[0].clone();
        for (number, source) in sources.iter().enumerate().skip(1) {
            let pick = |lane: usize| match origin(lane) {
                (own, at) if own == number => count + at,
                (0, at) if number == 1 => at,
                _ => lane,
            };
            all = self.shuffled(&all, source, (0..count).map(pick));
        }
        all
    }

    /// The vector of the sums of as many vectors as each has lanes.
    pub fn totals(&mut self, mut vectors: Vec<Term>) -> Term {
        let (count, mut distance) = (self.count, 1);
        while vectors.len() > 1 {
            let halved = |pair: &[Term]| {
                let [own, other] = [0, distance].map(|flip| {
                    let picks = (0..count).map(|lane| if lane & distance == 0 { 0 } else { count } + (lane ^ flip));
                    self.shuffled(&pair[0], &pair[1], picks)
                });
                self.named("sums", Term::binary(BinOp::Add, own, other))
            };
            vectors = vectors.chunks(2).map(halved).collect();
            distance *= 2;
        }
        vectors.remove(0)
    }
}
