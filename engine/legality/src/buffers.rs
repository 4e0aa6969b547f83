//! Temporary arrays whose every use is known: what the steps that reshape or remove one share.

use crate::declared::Declared;
use optitrust_analysis::{
    Access, Affine, Condition, Meaning, Poly, Region, Selector, Symbol, affine_term, bounds_of, defined, is_speculable,
};
use optitrust_ast::{Diagnostic, IntType, Kind, NodeId, Result, Storage, Term, Type, Var};
use optitrust_kernel::Program;

/// A declaration, and the statements of its block up to the last that names the variable.
pub struct Temporary {
    pub var: Var,
    pub block: Term,
    /// Positions in the block, from the declaration on.
    pub lifetime: std::ops::Range<usize>,
    pub region: Region,
}

impl Temporary {
    pub fn declared_at(program: &Program, id: NodeId) -> Result<Self> {
        let (declared, (block, first)) = (Declared::at(program, id)?, program.block_around(id)?);
        let var = &declared.var;
        if !var.is_automatic() {
            return Err(declared.refusal("is not a temporary: other code may look at it"));
        }
        let end = block.statements().iter().rposition(|statement| statement.mentions(var)).unwrap_or(first) + 1;
        let region = program.region_from(id, end - first)?;
        Ok(Self { var: var.clone(), block, lifetime: first..end, region })
    }

    /// The same, for a buffer that only subscripts reach and whose shape steps may change.
    pub fn scratch(program: &Program, id: NodeId) -> Result<Self> {
        let buffer = Self::declared_at(program, id)?;
        let is_whole = |access: &Access| subscripts(access).is_some_and(|all| all.len() == buffer.rank());
        if buffer.var.storage() != Storage::Scratch
            || !buffer.region.variables().is_private(&buffer.var)
            || !buffer.accesses().all(is_whole)
        {
            return Err(buffer
                .refusal("it is not only used cell by cell")
                .help("inline the calls that it is passed to"));
        }
        Ok(buffer)
    }

    pub fn declaration(&self) -> &Term {
        &self.block.statements()[self.lifetime.start]
    }

    pub fn rank(&self) -> usize {
        self.var.ty().dimensions().len()
    }

    pub fn refusal(&self, why: &str) -> Diagnostic {
        Diagnostic::refused(format!("`{}` cannot be changed so: {why}", self.var))
            .at(self.declaration(), "declared here")
    }

    /// The accesses to the cells, in the order of the code.
    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.region
            .accesses()
            .iter()
            .filter(|access| access.location.base.var() == Some(&self.var) && !access.location.path.is_empty())
    }

    /// Declares `new` in place of the buffer, and puts `cell(access, its old subscripts)` for each of its cells.
    pub fn reshape(&self, program: &mut Program, new: &Var, cell: &dyn Fn(&Access, Vec<Term>) -> Term) -> Result<()> {
        let statements = self.block.statements()[self.lifetime.start + 1..self.lifetime.end].iter();
        let mut statements: Vec<Term> = statements.map(|statement| self.rewrite_cells(statement, cell)).collect();
        statements.insert(0, self.declaration().with_kind(Kind::Let(new.clone(), None)));
        program.splice_range(self.block.id(), self.lifetime.clone(), statements)
    }

    pub fn rewrite_cells(&self, term: &Term, cell: &dyn Fn(&Access, Vec<Term>) -> Term) -> Term {
        term.rewrite(&mut |part| {
            let is_cell = matches!(part.kind(), Kind::Index(..)) && !part.ty().is_array();
            let written = spelled_subscripts(part, &self.var).filter(|_| is_cell)?;
            let access = self
                .accesses()
                .find(|access| access.term.path_to(part.id()).is_some_and(|path| path.0.iter().all(|at| *at == 0)))?;
            Some(cell(access, written.into_iter().map(|subscript| self.rewrite_cells(subscript, cell)).collect()))
        })
    }

    /// Bounds of a value that each access has, over all of them, which can be computed where the buffer is declared.
    pub fn bounds(accesses: &[&Access], value: &dyn Fn(&Access) -> Affine) -> (Vec<Affine>, Vec<Affine>) {
        let subject = Symbol::named("subscript", 0);
        let is_fixed = |symbol: &Symbol| {
            symbol.depth() == 0 && symbol.term(&Type::long()).is_some_and(|term| is_speculable(&term))
        };
        let mut values: Vec<Condition> = accesses
            .iter()
            .map(|access| {
                let is_value = Affine::symbol(subject.clone()).equals(value(access)) & &access.domain;
                is_value.hiding(|symbol| *symbol != subject && !is_fixed(symbol))
            })
            .collect();
        values.dedup();
        let (mut lower, mut upper) =
            bounds_of(&Affine::symbol(subject.clone()), &Condition::any(values), &is_fixed).unwrap_or_default();
        // What only the limits of types imply is of no use.
        [&mut lower, &mut upper].into_iter().for_each(|bounds| bounds.retain(|bound| bound.constant.abs() < 1 << 28));
        (lower, upper)
    }
}

/// The values of an access's subscripts.
pub fn subscripts(access: &Access) -> Option<&[Poly]> {
    if let Some(Selector::Cell { subscripts, .. }) = access.location.path.first() {
        subscripts.as_deref()
    } else {
        None
    }
}

/// The subscripts of `var[i][j]...`, as they are written.
pub fn spelled_subscripts<'a>(place: &'a Term, var: &Var) -> Option<Vec<&'a Term>> {
    match place.kind() {
        Kind::Index(array, subscript) => Some([spelled_subscripts(array, var)?, vec![subscript]].concat()),
        _ => (place.as_var().or(place.as_read()) == Some(var)).then(Vec::new),
    }
}

pub fn cell_of(array: &Var, subscripts: impl IntoIterator<Item = Term>) -> Term {
    subscripts.into_iter().fold(Term::var(array), Term::index)
}

pub fn array_type(cell: &Type, lengths: Vec<Term>) -> Type {
    lengths.into_iter().rev().fold(cell.clone(), |element, length| element.array_of(length))
}

/// C for an affine subscript at the access: in `int` if no partial sum can overflow, and else in `long`.
/// `None` if it needs more than indices and variables, or could overflow a `long`.
pub fn subscript_term(value: &Affine, domain: &Condition) -> Option<Term> {
    let symbols = value.symbols();
    if !symbols.iter().all(|symbol| matches!(symbol.meaning(), Meaning::Index(_) | Meaning::Var(_))) {
        return None;
    }
    let (added, subtracted) = optitrust_isl::Constraint::Zero(value.clone()).sides();
    let is_int = |symbol: &Symbol| symbol.ty().as_int().is_some_and(|int| IntType::INT.contains(int));
    let atoms = || value.terms().map(|(atom, _)| Affine::atom(atom.clone()));
    let outside = |parts: Vec<Affine>, low: i128, high: i128| {
        defined(Condition::any(parts.iter().map(|part| !part.between(low, high))) & domain, []).is_impossible()
    };
    if symbols.iter().all(is_int) && outside(atoms().chain([added, subtracted]).collect(), 0, IntType::INT.max()) {
        return affine_term(value, &Type::int());
    }
    let is_small = value.terms().all(|(_, coefficient)| coefficient.abs() < 1 << 12)
        && outside(atoms().collect(), -(1 << 48), 1 << 48);
    affine_term(value, &Type::long()).filter(|_| is_small)
}
