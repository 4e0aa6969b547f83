//! Questions about formulas.

use crate::{
    Atom, Constraint, Formula, Lin, Sym,
    problem::{Part, Problem},
    set::{Piece, Row},
};

impl<S: Sym> Formula<S> {
    fn has_solution(&self) -> Option<bool> {
        match self {
            Self::All(parts) if parts.is_empty() => Some(true),
            Self::Any(parts) if parts.is_empty() => Some(false),
            _ => numbered(self, &Vec::from_iter(self.symbols())).emptiness().map(|empty| !empty),
        }
    }

    /// Whether it is proved that no values satisfy the formula.
    pub fn is_impossible(&self) -> bool {
        self.has_solution() == Some(false)
    }

    /// Whether it is proved that some values satisfy the formula.
    pub fn is_possible(&self) -> bool {
        self.has_solution() == Some(true)
    }

    /// Whether it is proved that `other` holds wherever this does.
    pub fn implies(&self, other: &Self) -> bool {
        other.conjuncts().iter().all(|goal| self.conjuncts().contains(goal) || (!goal.clone() & self).is_impossible())
    }

    /// Alternatives without quantifiers, one of which holds exactly when this does, given `context`.
    pub fn cases(&self, context: &Self) -> Option<Vec<Vec<Constraint<S>>>> {
        let symbols = Vec::from_iter(&self.symbols() | &context.symbols());
        let pieces = numbered(self, &symbols).gist(numbered(context, &symbols))?;
        pieces.iter().map(|piece| read(piece, &symbols)).collect()
    }

    /// [`Self::cases`] as one formula.
    pub fn simplified(&self, context: &Self) -> Option<Self> {
        Some(Self::any(self.cases(context)?.into_iter().map(Self::all)))
    }

    /// Constraints without divisions that follow from this formula. With [`Self::hiding`], this gives symbolic bounds.
    pub fn hull(&self) -> Option<Vec<Constraint<S>>> {
        let symbols = Vec::from_iter(self.symbols());
        match &numbered(self, &symbols).hull()?[..] {
            [piece] => read(piece, &symbols),
            _ => Some(vec![Constraint::NonNegative(Lin::from(-1))]),
        }
    }

    /// The largest value that `value` takes where this holds; `None` if it has no such bound, or never holds.
    pub fn maximum(&self, value: &Lin<S>) -> Option<i128> {
        let wrap = |symbol: &S| Lin::symbol(Some(symbol.clone()));
        let problem = lift(self) & Lin::symbol(None).equals(value.map(&wrap));
        numbered(&problem, &Vec::from_iter(problem.symbols())).maximum()
    }

    pub fn minimum(&self, value: &Lin<S>) -> Option<i128> {
        self.maximum(&-value.clone()).map(|maximum| -maximum)
    }
}

/// The same formula over a type that has room for one more symbol, which sorts first.
fn lift<S: Sym>(formula: &Formula<S>) -> Formula<Option<S>> {
    let wrap = |symbol: &S| Lin::symbol(Some(symbol.clone()));
    let bind = |bound: &[S]| bound.iter().cloned().map(Some).collect();
    match formula {
        Formula::Holds(Constraint::NonNegative(lin)) => lin.map(&wrap).at_least(0),
        Formula::Holds(Constraint::Zero(lin)) => lin.map(&wrap).equals(0),
        Formula::All(parts) => Formula::all(parts.iter().map(lift)),
        Formula::Any(parts) => Formula::any(parts.iter().map(lift)),
        Formula::Exists(bound, body) => Formula::Exists(bind(bound), Box::new(lift(body))),
        Formula::Never(bound, body) => Formula::Never(bind(bound), Box::new(lift(body))),
    }
}

/// The formula with one dimension for each of `symbols`. A later symbol hides an equal earlier one.
fn numbered<S: Sym>(formula: &Formula<S>, symbols: &[S]) -> Problem {
    let under = |bound: &[S], body| numbered(body, &[symbols, bound].concat());
    let (mut rows, mut parts) = (Rows { symbols, divisions: vec![], piece: Piece::default() }, vec![]);
    for part in formula.conjuncts() {
        match part {
            Formula::Holds(constraint) => rows.add(constraint),
            Formula::All(_) => parts.push(Part::Any(vec![numbered(part, symbols)])),
            Formula::Any(cases) => parts.push(Part::Any(cases.iter().map(|case| numbered(case, symbols)).collect())),
            Formula::Exists(bound, body) => parts.push(Part::Exists(under(bound, body))),
            Formula::Never(bound, body) => parts.push(Part::Never(under(bound, body))),
        }
    }
    Problem { dimensions: symbols.len(), divisions: rows.divisions.len(), piece: rows.piece, parts }
}

struct Rows<'a, S> {
    symbols: &'a [S],
    divisions: Vec<Atom<S>>,
    piece: Piece,
}

impl<S: Sym> Rows<'_, S> {
    fn add(&mut self, constraint: &Constraint<S>) {
        let mut row: Row = vec![constraint.lin().constant];
        for (atom, coefficient) in constraint.lin().terms() {
            let column = 1 + self.column(atom);
            row.resize(row.len().max(column + 1), 0);
            row[column] = coefficient;
        }
        match constraint {
            Constraint::NonNegative(_) => self.piece.inequalities.push(row),
            Constraint::Zero(_) => self.piece.equalities.push(row),
        }
    }

    fn column(&mut self, atom: &Atom<S>) -> usize {
        if let Atom::Symbol(symbol) = atom {
            return self.symbols.iter().rposition(|other| other == symbol).expect("every free symbol has a dimension");
        }
        let known = self.divisions.iter().position(|other| other == atom);
        let position = known.unwrap_or(self.divisions.len());
        if known.is_none() {
            self.divisions.push(atom.clone());
            defining(atom).iter().for_each(|constraint| self.add(constraint));
        }
        self.symbols.len() + position
    }
}

/// The constraints that make a division what it is.
fn defining<S: Sym>(atom: &Atom<S>) -> Vec<Constraint<S>> {
    let Atom::Floor(dividend, divisor) = atom else { return vec![] };
    let remainder = Lin::clone(dividend) - Lin::atom(atom.clone()) * *divisor;
    vec![Constraint::NonNegative(remainder.clone()), Constraint::NonNegative(-remainder + (divisor - 1))]
}

fn read<S: Sym>(piece: &Piece, symbols: &[S]) -> Option<Vec<Constraint<S>>> {
    let mut atoms: Vec<Atom<S>> = symbols.iter().cloned().map(Atom::Symbol).collect();
    let lin = |row: &Row, atoms: &[Atom<S>]| {
        let sum =
            atoms.iter().zip(&row[1..]).fold(Lin::from(row[0]), |sum, (atom, k)| sum + Lin::atom(atom.clone()) * *k);
        row[1 + atoms.len()..].iter().all(|coefficient| *coefficient == 0).then_some(sum)
    };
    for (dividend, divisor) in &piece.divisions {
        atoms.push(Atom::Floor(Box::new(lin(dividend, &atoms)?), *divisor));
    }
    let implied: Vec<_> = atoms.iter().flat_map(defining).collect();
    let equalities = piece.equalities.iter().map(|row| lin(row, &atoms).map(Constraint::Zero));
    let inequalities = piece.inequalities.iter().map(|row| lin(row, &atoms).map(Constraint::NonNegative));
    equalities.chain(inequalities).filter(|row| !row.as_ref().is_some_and(|row| implied.contains(row))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbols() -> [Lin<char>; 3] {
        ['i', 'j', 'n'].map(Lin::symbol)
    }

    #[test]
    fn decides_over_the_integers() {
        let [i, j, n] = symbols();
        assert!((i.clone() * 2).equals(j.clone() * 2 + 1).is_impossible());
        assert!((i.between(0, &n) & j.below(&i)).implies(&j.below(&n)));
        assert!(!i.between(0, &n).implies(&i.below(&n)));
        assert!(i.equals(-3).implies(&i.floor_div(2).equals(-2)));
    }

    #[test]
    fn a_bound_symbol_hides_a_free_one() {
        let [i, _, n] = symbols();
        let never = !(i.between(0, &n)).hiding(|symbol| *symbol == 'i');
        assert!((never.clone() & i.equals(5)).implies(&n.below(0)));
        assert!((never & i.equals(5)).is_possible());
    }

    #[test]
    fn projection_keeps_divisibility() {
        let [i, j, n] = symbols();
        let multiples = (n.equals(i.clone() * 6 + j.clone() * 4) & j.between(0, 1)).hiding(|symbol| *symbol != 'n');
        let plain = multiples.simplified(&Formula::TRUE).unwrap();
        for value in -13..13 {
            let holds = plain.substitute(&'n', &value.into()) == Formula::TRUE;
            assert_eq!(holds, [0, 4].contains(&value.rem_euclid(6)), "{value} in {plain}");
        }
    }

    #[test]
    fn finds_bounds() {
        let [i, j, n] = symbols();
        let triangle = i.between(0, &n) & j.between(0, &i);
        assert_eq!((triangle.clone() & n.at_most(1 << 70)).maximum(&(i.clone() + &j)), Some(1 << 71));
        assert_eq!((triangle.maximum(&j), triangle.minimum(&j)), (None, Some(0)));
        let hull = Formula::all(triangle.hiding(|symbol| *symbol == 'i').hull().unwrap());
        assert!(hull.implies(&j.between(0, &n)) && j.between(0, &n).implies(&hull));
    }

    #[test]
    fn a_question_past_the_budget_is_not_proved() {
        let pigeons = || (0..11).map(Lin::<i32>::symbol);
        let pairs = (0..11).flat_map(|a| (0..a).map(move |b| !Lin::symbol(a).equals(Lin::symbol(b))));
        let crowded = Formula::all(pigeons().map(|pigeon| pigeon.between(1, 10)).chain(pairs));
        assert!(!crowded.is_impossible() && !crowded.is_possible());
        assert!(symbols()[0].above(0).is_possible());
    }

    #[test]
    fn hard_questions_use_up_the_allowance() {
        // Five pigeons in four holes, beside a chain that makes each case slow.
        let pigeons = Vec::from_iter((0..5).map(Lin::<i128>::symbol));
        let pairs = (0..5).flat_map(|a| (0..a).map(move |b| (a, b)));
        let apart = pairs.map(|(a, b)| pigeons[a].above(pigeons[b].clone()) | pigeons[b].above(pigeons[a].clone()));
        let chain = (4..40).map(|link| Lin::symbol(link + 1).above(Lin::symbol(link)));
        let hard =
            Formula::all(pigeons.iter().map(|pigeon| pigeon.between(1, 4))) & Formula::all(chain) & Formula::all(apart);
        assert!(hard.is_impossible());
        let ask = || (0..100).map(|_| hard.is_impossible()).collect::<Vec<_>>();
        let ((answers, is_easy_answered), is_spent) =
            crate::with_allowance(|| (ask(), symbols()[0].above(0).is_possible()));
        assert_eq!([is_spent, answers[0], answers[99], is_easy_answered], [true, true, false, true]);
    }
}
