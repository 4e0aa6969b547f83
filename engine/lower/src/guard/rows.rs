//! The tests on tables of row pointers. Each walks the rows once.

use super::{Array, Guard, extent::Extent, untestable};
use crate::helpers::{Helper, Helpers};
use optitrust_analysis::{Access, Assumption, Base, Condition, Location, Poly, Proof, defined};
use optitrust_ast::{BinOp, IntType, Kind, Result, Term};

/// The walk costs as much as the work on a shorter row.
const LEAST_CELLS: i128 = 16;

/// The rows that take part in the tests.
pub struct Table {
    pub first: Location,
    pub rows: Vec<Extent>,
}

impl Guard<'_> {
    /// Sees to it that the guard may read the table from its first row to its last, and that the site finds it the same.
    pub(super) fn admit(&mut self, table: &Location, rows: &Extent) -> Result<()> {
        let refuse =
            |why: &str| untestable(format!("the table of rows `{}` {why}", Location::whole(table.base.clone())));
        let (site, mut proof) = (self.site, Proof::detached());
        let count = site.old_end - site.start;
        let region = (count > 0).then(|| self.baseline.region_in(self.old, &site.block.child(site.start), count));
        let region = region.and_then(Result::ok).ok_or_else(|| refuse("is not read by the rewritten code"))?;
        // Symbols of two analyses are comparable only as C.
        let is_table = |first: &Location| {
            first.path == table.path
                && first.base.address().zip(table.base.address()).is_some_and(|(a, b)| a.same_as(&b))
        };
        let row_of = |access: &Access| access.location.in_table().filter(|own| is_table(&own.0)).map(|own| own.1);
        let reads = Vec::from_iter(region.accesses().iter().filter_map(|access| Some((access, row_of(access)?))));
        let may_stop = region.accesses().iter().any(|access| access.location.base == Base::Everything);
        if may_stop || !reads.iter().all(|(read, _)| region.is_unchanged(read, true, &mut proof)) {
            return Err(refuse("may change in the rewritten code"));
        }
        for assumption in proof.assumptions() {
            let Assumption::Disjoint(a, b) = assumption else { return Err(refuse("may change in the rewritten code")) };
            self.pairs.push((a, b));
        }
        let context = defined((*region.point(&site.old(self.old)[0]).context).clone(), []);
        for end in [&rows.low, &rows.high] {
            let mut cases = vec![];
            for (read, row) in reads.iter().filter(|(read, _)| read.is_certain) {
                let domain = defined(row.affine().equals(end.affine()) & &read.domain, []);
                cases.extend(self.when_made(&Access { domain, ..(*read).clone() }, &context));
            }
            cases.sort();
            cases.dedup();
            let known = defined(self.translated(&context) & &self.known, cases.iter().flat_map(Condition::symbols));
            match Condition::any(cases).simplified(&known).filter(|is_read| *is_read != Condition::FALSE) {
                Some(is_read) => self.require_that(is_read)?,
                None => {
                    return Err(refuse("may be shorter than the guard expects, since the code reads it under a test"));
                }
            }
        }
        Ok(())
    }

    /// The first value of some extents, and the first beyond them all.
    fn joined(&mut self, extents: &[Extent]) -> Result<[Poly; 2]> {
        let (mut low, mut high) = (extents[0].low.clone(), extents[0].high.clone());
        for other in &extents[1..] {
            low = self.operation(BinOp::Min, &low.affine(), &other.low.affine())?;
            high = self.operation(BinOp::Max, &high.affine(), &other.high.affine())?;
        }
        Ok([low, high + 1.into()])
    }

    /// Leaves tables of short rows to the original code, if the steps have asked to do so with small calls.
    pub(super) fn spare_short_rows(&mut self, arrays: &[Array], helpers: &Helpers) -> Result<()> {
        let (Some(mut paid), mut tests) = (self.paid.clone(), vec![]) else { return Ok(()) };
        for array in arrays.iter().filter(|array| array.table.is_some() && !array.extents.is_empty()) {
            let [from, to] = self.joined(&array.extents)?;
            let length = (to - from).affine();
            if length.as_constant().is_none() && !paid.implies(&length.at_least(LEAST_CELLS)) {
                tests.push(self.condition(&length.at_least(LEAST_CELLS))?);
                paid = paid & length.at_least(LEAST_CELLS);
            }
        }
        self.tests.extend(Term::fold(BinOp::And, tests).map(|test| helpers.call(Helper::Pays, vec![test])));
        Ok(())
    }

    /// Tests a table against an array or another table; without `other`, its rows against each other.
    pub(super) fn keep_rows_apart(&mut self, table: &Array, other: Option<&Array>, helpers: &Helpers) -> Result<()> {
        if table.extents.is_empty() || other.is_some_and(|other| other.extents.is_empty()) {
            return Ok(());
        }
        let own = self.rows(table)?;
        let arguments = match other {
            None => {
                let mut again = Vec::from_iter(own.iter().map(Term::duplicate));
                again[2] = Term::int(0);
                vec![[own, again].concat()]
            }
            Some(other) if other.table.is_some() => vec![[own, self.rows(other)?].concat()],
            Some(other) => {
                let mut all = vec![];
                for extent in &other.extents {
                    let mut flat = self.cells(&other.address, &extent.low, &extent.high)?;
                    flat.splice(1..1, [Term::int(0), Term::int(1)]);
                    all.push(flat.into_iter().chain(own.iter().map(Term::duplicate)).collect());
                }
                all
            }
        };
        arguments.into_iter().for_each(|arguments| self.require(helpers.call(Helper::RowsApart, arguments)));
        Ok(())
    }

    /// The arguments of `rows_apart` for one table.
    fn rows(&mut self, array: &Array) -> Result<Vec<Term>> {
        let Some(Table { first, rows }) = &array.table else { return Err(untestable("an array is no table")) };
        let ([first_row, end], [from, to]) = (self.joined(rows)?, self.joined(&array.extents)?);
        let found = first.row_pointer(array.address.duplicate(), self.long(&first_row)?);
        let (pointer, cell) = found.ok_or_else(|| untestable("a table of rows has no C form"))?;
        let mut arguments = self.cells(&pointer, &from, &(to - 1.into()))?;
        arguments[0] = match pointer.kind() {
            Kind::Index(table, row) if row.constant_value() == Some(0) => table.clone(),
            _ => pointer.address(),
        };
        let step = Term::new(Kind::SizeOf(cell), IntType::UNSIGNED_LONG.into());
        arguments.splice(1..1, [step, self.long(&(end - first_row))?]);
        Ok(arguments)
    }

    /// The base that holds the cells, or for rows their table.
    pub(super) fn holder(base: &Base) -> &Base {
        base.table().map_or(base, |table| &table.base)
    }
}
