//! Which cells of a variable need copies: those that its type, allocation or contract gives, or its subscripts reach.

use super::{
    null_test::exits_if_null,
    uses::{Monoid, Uses},
};
use crate::{
    Args, Target,
    layout::{
        buffer::{Buffer, allocated, declaration_of},
        library_call,
        reindex::{compute, unwidened},
        steady::{is_only_assigned_by_name, is_steady},
    },
    staging::spelled,
};
use optitrust_analysis::{Access, Affine, Assumption, Variables};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Program;
use optitrust_legality::buffers;

#[derive(Default)]
pub struct Extent {
    /// One for each subscript; or, beside an allocation, several for the one subscript.
    pub lengths: Vec<Term>,
    /// The least first subscript, which is not positive.
    pub start: i128,
    /// All the cells exist, and no other thread can have them.
    pub is_own: bool,
    /// The allocation that the copies are made beside.
    pub allocated: Option<Buffer>,
    /// Constants that keep the lengths, to stand before this declaration.
    pub bound_lengths: Option<(NodeId, Vec<Term>)>,
    pub premises: Vec<Assumption>,
    /// Why the lengths need `trust=`.
    pub doubt: Option<Diagnostic>,
}

impl Extent {
    pub fn of(program: &Program, uses: &Uses, args: &Args) -> Result<Self> {
        let (var, first) = (&uses.var, uses.statements()[0].id());
        let unknown = || {
            Diagnostic::refused(format!("the extent of `{var}` is not known"))
                .at(&uses.found[0].1, "this may be any cell")
                .help("give it in a contract, or target the allocation with `alloc_instr`")
        };
        let declaration = declaration_of(program, var);
        let is_own = var.is_automatic() && !program.is_shared_by_threads(first, var)?;
        let row = if var.ty().is_pointer() { var.ty().element().unwrap_or(var.ty()) } else { var.ty() };
        let inner: Option<Vec<Term>> = row.dimensions().into_iter().map(|length| length.cloned()).collect();
        let inner = inner.ok_or_else(unknown)?;
        if !var.ty().is_pointer() {
            let mut extent = Self { lengths: inner, is_own, ..Self::default() };
            declaration.map_or(Ok(()), |declaration| extent.bind_lengths(program, var, declaration))?;
            return Ok(extent);
        }
        let variables = Variables::of(&program.function_around(first)?);
        if variables.is_register(var) && !variables.writes.vars.contains(var) {
            if let Some(buffer) = declaration.and_then(|id| Buffer::declared_at(program, id).ok()) {
                return Self::beside(program, buffer, first, is_own);
            }
            if let Some(length) = in_contract(program, uses)?.filter(|_| inner.is_empty()) {
                return Ok(Self { lengths: vec![length], ..Self::default() });
            }
        }
        if !inner.iter().map(|length| is_steady(program, length, first)).all(|steady| steady.unwrap_or(false)) {
            return Err(unknown());
        }
        let elsewhere = allocated_elsewhere(program, uses, args.get("alloc_instr")?)?;
        let reached = || reached(program, uses).filter(|_| matches!(uses.monoid, Monoid::Operator(_)));
        let mut extent = match elsewhere {
            Some(extent) if extent.doubt.is_none() => extent,
            doubtful => reached().or(doubtful).ok_or_else(unknown)?,
        };
        extent.lengths.extend(inner);
        Ok(extent)
    }

    /// The copies go with the allocation if the program cannot go on without that, and its own block frees it later.
    fn beside(program: &Program, mut buffer: Buffer, first: NodeId, is_own: bool) -> Result<Self> {
        let (var, declaration) = (buffer.var.clone(), buffer.declaration.id());
        let (block, position) = program.block_around(declaration)?;
        let user = block.path_to(first).map_or(position, |path| path.0[0]);
        let (earlier, later) = (&block.statements()[position..user], &block.statements()[user + 1..]);
        let is_own = is_own && !block.has_labels() && earlier.iter().any(|test| exits_if_null(program, test, &var));
        let lengths = buffer.lengths.iter().map(|length| unwidened(length).clone());
        let mut extent = Self { lengths: lengths.collect(), is_own, ..Self::default() };
        let has_rows = program.delocalized().contains_key(&var);
        if !has_rows {
            extent.lengths = vec![product(&extent.lengths)];
        }
        extent.bind_lengths(program, &var, declaration)?;
        let frees = |statement: &Term| matches!(library_call(statement, program), Some(("free", [pointer])) if pointer.without_casts().as_read() == Some(&var));
        match program.unit().global("malloc").filter(|_| is_own && later.iter().any(frees)) {
            Some(malloc) => {
                buffer.allocation = Some(Term::call(Term::var(malloc), vec![Term::int(0)]));
                extent.allocated = Some(buffer);
            }
            None => extent.leave_allocation(),
        }
        Ok(extent)
    }

    /// The copies are to be a buffer of the last pass, with one dimension for the one subscript.
    pub fn leave_allocation(&mut self) {
        (self.allocated, self.lengths) = (None, vec![product(&self.lengths)]);
    }

    /// Keeps in constants the lengths that may change after the declaration, or that would read as several.
    fn bind_lengths(&mut self, program: &Program, var: &Var, declaration: NodeId) -> Result<()> {
        let mut constants = vec![];
        for length in &mut self.lengths {
            let is_product = var.ty().is_pointer() && matches!(length.kind(), Kind::Binary(BinOp::Mul, ..));
            if is_product || !is_steady(program, length, declaration)? {
                let name = program.fresh_name(&format!("{var}_length"), declaration);
                let constant = Var::local(&name, length.ty().promoted().constant());
                constants.push(Term::declare(&constant, Some(length.duplicate())));
                *length = Term::read(&constant);
            }
        }
        self.bound_lengths = (!constants.is_empty()).then_some((declaration, constants));
        Ok(())
    }
}

fn product(lengths: &[Term]) -> Term {
    lengths.iter().cloned().reduce(|size, length| compute(BinOp::Mul, &size, &length)).unwrap_or(Term::int(1))
}

/// The number of cells, if the function's contract gives the pointer one whole matrix.
fn in_contract(program: &Program, uses: &Uses) -> Result<Option<Term>> {
    let first = uses.statements()[0].id();
    let function = program.function_around(first)?;
    let contract = function.as_function().and_then(|function| program.contract(&function.var));
    let resources = contract.iter().flat_map(|contract| &contract.clauses.resources);
    let own: Vec<_> = resources.filter(|resource| resource.pointer.mentions(&uses.var)).collect();
    let [only] = own[..] else { return Ok(None) };
    let length = product(&only.lengths).duplicate();
    let is_whole = only.groups.is_empty() && only.pointer.as_read() == Some(&uses.var);
    Ok((is_whole && is_steady(program, &length, first)?).then_some(length))
}

/// The length in the assignment that allocates the pointer: the one that is targeted, or else the only one.
fn allocated_elsewhere(program: &Program, uses: &Uses, target: Option<Target>) -> Result<Option<Extent>> {
    let (var, first) = (&uses.var, uses.statements()[0].id());
    let sets = |term: &&Term| match term.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } => place.as_var() == Some(var),
        Kind::Let(own, Some(init)) => own == var && !crate::layout::is_null(init),
        _ => false,
    };
    let all: Vec<&Term> = program.root().descendants().filter(sets).collect();
    let targeted = target.map(|target| program.statement_around(target.resolve_one(program)?)).transpose()?;
    let statement = match (&targeted, &all[..]) {
        (Some(statement), _)
            if statement.children().last().is_some_and(|value| library_call(value, program).is_some()) =>
        {
            statement
        }
        (_, [only]) => only,
        _ => return Ok(None),
    };
    let value = statement.children().pop().and_then(|value| allocated(program, var, value));
    let Some(length) = value.map(|(_, lengths)| product(&lengths).duplicate()) else { return Ok(None) };
    let visible = program.visible_at(first)?;
    if !length.free_vars().iter().all(|var| visible.contains(var)) || !is_steady(program, &length, first)? {
        return Ok(None);
    }
    let is_in_sight = match var.storage() {
        optitrust_ast::Storage::Local => Variables::of(&program.function_around(first)?).is_register(var),
        _ => is_only_assigned_by_name(program, var),
    };
    let is_fixed = |other: &Var| {
        other.ty().qualifiers.constant && !other.is_automatic()
            || other.is_automatic() && var.is_automatic() && other <= var
    };
    let is_proved = is_in_sight && all.len() == 1 && all[0].is(statement) && length.free_vars().iter().all(is_fixed);
    let doubt =
        Diagnostic::refused(format!("`{var}` is not proved to have `{}` cells here", optitrust_c::show(&length)))
            .at(statement, "the pointer or the length may change after this")
            .help("give the extent in a contract, or `trust=`");
    Ok(Some(Extent { lengths: vec![length], doubt: (!is_proved).then_some(doubt), ..Extent::default() }))
}

/// The range of the first subscripts.
fn reached(program: &Program, uses: &Uses) -> Option<Extent> {
    let region = program.region_from(uses.statements()[0].id(), uses.range.len()).ok()?;
    let accesses: Vec<&Access> = region.accesses().iter().filter(|access| uses.is_own(access)).collect();
    let value = |access: &Access| {
        let subscript = uses.subscripts(&access.term)?.swap_remove(0);
        subscript.constant_value().map(Affine::from).or_else(|| Some(region.value(&subscript)?.affine()))
    };
    accesses.iter().try_for_each(|access| value(access).map(drop))?;
    let (lower, upper) =
        buffers::Temporary::bounds(&accesses, &|access| value(access).unwrap_or_else(|| Affine::from(0)));
    let start = lower.iter().filter_map(Affine::as_constant).max()?.min(0);
    let length = Term::fold(BinOp::Min, upper.into_iter().filter_map(|most| spelled(&(most + 1 - start))))?;
    let premises = region.premises().to_vec();
    Some(Extent { lengths: vec![length], start, premises, ..Extent::default() })
}
