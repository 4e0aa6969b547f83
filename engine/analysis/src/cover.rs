//! Reads that can only see what their own iteration has written.

use crate::{Access, Condition, Mode, Pair, Region, Selector, Symbol};

impl Region {
    /// Whether each cell that `read` reads has surely been written before, in the same iteration of the region's
    /// outermost loop. The caller assumes the premises.
    pub fn is_set_before(&self, read: &Access) -> bool {
        let position = |access: &Access| self.accesses.iter().position(|other| std::ptr::eq(other, access));
        let is_store = |write: &&Access| {
            write.mode == Mode::Write
                && write.is_certain
                && write.term.is_place()
                && write.location.base == read.location.base
                && !write.loops.is_empty()
        };
        let covered = self.accesses.iter().filter(is_store).filter_map(|write| {
            let pair = Pair { first: read, second: write, shared: 1 };
            let inner = 1..pair.common_loops();
            // C leaves the order within one statement open.
            let is_above = position(write) < position(read) && !write.statement.is(&read.statement);
            let at_once = Condition::all(inner.clone().map(|level| pair.distance(level).equals(0)));
            let is_earlier = pair.is_earlier_in(inner) | (at_once & Condition::truth(is_above));
            Some((same_cell(&pair)? & is_earlier & pair.domain()).hiding(Symbol::is_second))
        });
        !read.loops.is_empty() && read.domain.implies(&Condition::any(Vec::from_iter(covered)))
    }
}

/// A condition under which the second access surely touches all that the first does.
fn same_cell(pair: &Pair) -> Option<Condition> {
    let (read, write) = (&pair.first.location, &pair.second.location);
    (write.path.len() <= read.path.len() && write.symbols().iter().all(|symbol| symbol.is_exact(1))).then_some(())?;
    let mut equal = vec![];
    for selectors in read.path.iter().zip(&write.path) {
        let parts = match selectors {
            (Selector::Field { shares: false, .. }, _) if selectors.0 == selectors.1 => continue,
            (Selector::Cell { subscripts: Some(a), .. }, Selector::Cell { subscripts: Some(b), .. })
                if a.len() == b.len() =>
            {
                Vec::from_iter(a.iter().zip(b))
            }
            (Selector::Cell { offset: a, .. }, Selector::Cell { offset: b, .. }) => vec![(a, b)],
            _ => return None,
        };
        for (a, b) in parts {
            let difference = a.clone() - b.map(&mut |symbol| pair.second_symbol(symbol).into());
            let rows = difference.rows(&|symbol| symbol.depth() > pair.shared)?;
            equal.extend(rows.into_iter().map(|(_, subscript)| subscript.equals(0)));
        }
    }
    Some(Condition::all(equal))
}
