//! Formulas with numbers in place of symbols, and the answers so far. Steps ask the same of each version of a program.

use crate::{
    allowance::{self, BUDGETS},
    set::{Piece, Set, with_budget},
};
use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

/// A memory starts afresh when its questions hold more coefficients than this.
const MOST_COEFFICIENTS: usize = 1 << 20;

/// The points of the piece that meet all the parts.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub dimensions: usize,
    /// The columns of the piece that follow the dimensions.
    pub divisions: usize,
    pub piece: Piece,
    pub parts: Vec<Part>,
}

/// The body of a quantifier has further dimensions, which it binds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Any(Vec<Problem>),
    Exists(Problem),
    Never(Problem),
}

impl Problem {
    pub fn emptiness(self) -> Option<bool> {
        static MEMORY: Memory<1, bool> = Memory::new();
        MEMORY.answer([self.sorted()], |[problem]| problem.set().is_empty())
    }

    /// The largest value of the first dimension.
    pub fn maximum(self) -> Option<i128> {
        static MEMORY: Memory<1, i128> = Memory::new();
        MEMORY.answer([self.sorted()], |[problem]| problem.set().maximum(0))
    }

    pub fn gist(self, context: Self) -> Option<Vec<Piece>> {
        static MEMORY: Memory<2, Vec<Piece>> = Memory::new();
        MEMORY.answer([self, context], |[problem, context]| problem.set().gist(context.set()).pieces())
    }

    pub fn hull(self) -> Option<Vec<Piece>> {
        static MEMORY: Memory<1, Vec<Piece>> = Memory::new();
        MEMORY.answer([self], |[problem]| problem.set().hull().pieces())
    }

    /// The same points without repeated constraints. A repeated disjunction would square the number of pieces.
    fn sorted(mut self) -> Self {
        for rows in [&mut self.piece.equalities, &mut self.piece.inequalities] {
            rows.sort();
            rows.dedup();
        }
        let mut parts = vec![];
        for part in self.parts {
            parts.extend((!parts.contains(&part)).then_some(part));
        }
        Self { parts, ..self }
    }

    fn set(&self) -> Set {
        let projected = |body: &Self| body.set().project_out(self.dimensions, body.dimensions - self.dimensions);
        self.parts.iter().fold(Set::convex(self.dimensions, self.divisions, &self.piece), |set, part| match part {
            Part::Any(cases) => {
                set.intersect(cases.iter().fold(Set::empty(self.dimensions), |all, case| all.union(case.set())))
            }
            Part::Exists(body) => set.intersect(projected(body)),
            Part::Never(body) => set.subtract(projected(body)),
        })
    }

    fn coefficients(&self) -> usize {
        let of_part = |part: &Part| match part {
            Part::Any(cases) => cases.iter().map(Self::coefficients).sum(),
            Part::Exists(body) | Part::Never(body) => body.coefficients(),
        };
        let rows = 1 + self.piece.equalities.len() + self.piece.inequalities.len();
        rows * (1 + self.dimensions + self.divisions) + self.parts.iter().map(of_part).sum::<usize>()
    }
}

/// The answers to one kind of question about `N` problems, and how many coefficients those hold.
struct Memory<const N: usize, T>(Mutex<(Answers<N, T>, usize)>);

/// Each with its cost, which is charged again, so that no result depends on what has been asked before.
type Answers<const N: usize, T> = BTreeMap<[Problem; N], (Option<T>, u32)>;

impl<const N: usize, T: Clone> Memory<N, T> {
    const fn new() -> Self {
        Self(Mutex::new((BTreeMap::new(), 0)))
    }

    fn answer(&self, question: [Problem; N], decide: impl Fn(&[Problem; N]) -> Option<T>) -> Option<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_affordable = |cost: u32| cost == 0 || !allowance::is_spent();
        if let Some((answer, cost)) = lock().0.get(&question) {
            return is_affordable(*cost).then(|| allowance::charge(*cost)).and(answer.clone());
        }
        let (mut answer, mut cost) = (None, 0);
        for (operations, price) in BUDGETS {
            is_affordable(price).then_some(())?;
            cost = price;
            if let Some(found) = with_budget(operations, || decide(&question)) {
                answer = found;
                break;
            }
        }
        allowance::charge(cost);
        let (answers, size) = &mut *lock();
        if *size > MOST_COEFFICIENTS {
            (*answers, *size) = Default::default();
        }
        *size += question.iter().map(Problem::coefficients).sum::<usize>();
        answers.insert(question, (answer.clone(), cost));
        answer
    }
}
