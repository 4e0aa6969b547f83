//! Where the buffers that steps made live: on the stack if they are small, else in memory that the guard allocates.

use crate::{
    guard::Guard,
    helpers::{Helper, Helpers},
};
use optitrust_analysis::defined;
use optitrust_ast::{BinOp, Diagnostic, FloatType, IntType, Kind, Result, Storage, Term, Type, Var};
use optitrust_kernel::checks::frames::most_bytes;
use optitrust_kernel::{Choice, Program, checks::errno, site::Site};
use std::collections::BTreeMap;

/// The most bytes of one function's buffers on the stack. Threads' stacks may be as small as 128 KiB.
const STACK_BYTES: i128 = 32 << 10;
/// A function that calls itself has its buffers once for each level, so it gets no more than a few registers would take.
const RECURSIVE_STACK_BYTES: i128 = 256;

/// Memory that the guard allocates.
pub struct Memory {
    pub var: Var,
    pub bytes: Term,
    is_per_thread: bool,
    /// The number of threads that it is for, if the code may ask for more after the allocation.
    pub team: Option<Var>,
    /// The buffers in it. No two of them exist at once.
    buffers: Vec<Var>,
}

pub fn scratch_declared(term: &Term) -> Option<&Var> {
    if let Kind::Let(var, _) = term.kind() { (var.storage() == Storage::Scratch).then_some(var) } else { None }
}

/// The function without the buffers that nothing names, such as the planes of fields that it leaves alone.
pub fn without_unused(function: &Term) -> Term {
    let named = std::collections::BTreeSet::from_iter(function.descendants().flat_map(Term::named));
    let is_unused =
        |term: &Term| scratch_declared(term).is_some_and(|var| !named.contains(var)) && term.notes().before.is_empty();
    crate::tiles::expand_statements(function, &mut |term| is_unused(term).then(Vec::new))
}

/// The function with constant lengths for the buffers that fit on the stack, and the buffers that do not.
pub fn fill_stack(program: &Program, function: &Term) -> Result<(Term, Vec<Var>)> {
    let mut sized = vec![];
    for declaration in function.descendants().filter(|term| scratch_declared(term).is_some()) {
        let var = &declaration.declared()[0];
        let lengths = var.ty().dimensions().into_iter().map(|length| {
            let length = length?;
            length.constant_value().or_else(|| {
                let (value, domain) = length_at(program, function, declaration, length, None)?;
                domain.maximum(&value.affine()).filter(|most| *most <= STACK_BYTES)
            })
        });
        let lengths: Option<Vec<i128>> = lengths.collect();
        let ty = lengths.map(|lengths| {
            lengths.iter().rev().fold(var.ty().cell().clone(), |ty, length| ty.array_of(Term::int(*length.max(&1))))
        });
        sized.push((ty.as_ref().and_then(most_bytes).unwrap_or(i128::MAX), var, ty));
    }
    sized.sort_by_key(|(bytes, ..)| *bytes);
    let is_recursive = function.as_function().is_some_and(|it| program.contracts().callees(&it.var).contains(&it.var));
    let room = if is_recursive { RECURSIVE_STACK_BYTES } else { STACK_BYTES };
    let (mut room, mut retyped, mut on_heap) = (room, BTreeMap::new(), vec![]);
    for (bytes, var, ty) in sized {
        match ty {
            Some(ty) if bytes <= room || !ty.is_array() => {
                room -= bytes.min(room);
                if !ty.same_as(var.ty()) {
                    retyped.insert(var.clone(), var.derive(var.name(), ty, Storage::Scratch));
                }
            }
            _ => on_heap.push(var.clone()),
        }
    }
    Ok((function.replace_vars(&retyped, &BTreeMap::new()), on_heap))
}

/// The value of a length at its declaration, and what holds there, in the site or else in the declaration alone.
fn length_at(
    program: &Program,
    function: &Term,
    declaration: &Term,
    length: &Term,
    site: Option<&Site>,
) -> Option<(optitrust_analysis::Poly, optitrust_analysis::Condition)> {
    let (path, probe) = (function.path_to(declaration.id())?, length.duplicate());
    let (block, position) = path.split_last()?;
    let mut statements = function.at(&block).statements().to_vec();
    statements.insert(position, Term::declare(&Var::local("length", probe.ty().clone()), Some(probe.clone())));
    let function = function.replace_at(&block, function.at(&block).with_statements(statements));
    let (first, count) = match site {
        Some(site) => (site.block.child(site.start), site.new_end - site.start + usize::from(site.block == block)),
        None => (path, 1),
    };
    let region = program.region_in(&function, &first, count).ok()?;
    let point = region.contains(&probe).then(|| region.point(&probe))?;
    let value = point.value.clone()?;
    let domain = defined((*point.context).clone(), value.symbols());
    Some((value, domain))
}

/// Plans the memory for `buffers`, which are declared in the site.
pub fn plan(
    program: &Program,
    function: &Term,
    site: &Site,
    buffers: &[Var],
    guard: &mut Guard,
    helpers: &Helpers,
) -> Result<Vec<Memory>> {
    let mut memories: Vec<Memory> = vec![];
    let block = Term::seq(site.changed(function).to_vec());
    let mut scopes: BTreeMap<&Var, optitrust_ast::Path> = BTreeMap::new();
    let team_may_grow =
        program.first_reaching(&program.with_callees(&block), |name| name.starts_with("omp_set_")).is_some();
    let team = team_may_grow.then(|| Var::local(&helpers.fresh_name("threads"), Type::int().constant()));
    for declaration in block.descendants() {
        let Some(var) = scratch_declared(declaration).filter(|var| buffers.contains(var)) else { continue };
        let refuse = |reason: String| {
            Diagnostic::refused(format!("the buffer `{var}` cannot be allocated before the loops: {reason}"))
                .at(&block, "in this code")
                .help("tile the loops that index it, so that its size is constant")
        };
        errno::refuse_if_read(program, function, &format!("allocating the buffer `{var}` may change it"))?;
        let size = Term::new(Kind::SizeOf(var.ty().cell().unqualified()), IntType::UNSIGNED_LONG.into());
        let mut bytes = size.cast(&FloatType::Double.into());
        let factors = var.ty().dimensions().into_iter().flatten().flat_map(|length| match length.kind() {
            Kind::Binary(BinOp::Mul, each, count) if crate::choices::thread_count_read(function, count).is_some() => {
                vec![each, count]
            }
            _ => vec![length],
        });
        let mut constant = 1;
        for length in factors {
            let most = match length.constant_value() {
                Some(constant) => Ok(Term::int(constant.max(1))),
                None if crate::choices::thread_count_read(function, length).is_some() => Ok(length.clone()),
                None => length_at(program, function, declaration, length, Some(site))
                    .ok_or_else(|| "is not known".to_owned())
                    .and_then(|(value, domain)| guard.most_of(length, &value, &domain)),
            };
            let most = most.map_err(|why| refuse(format!("its length `{}` {why}", optitrust_c::show(length))))?;
            match most
                .constant_value()
                .and_then(|most| most.checked_mul(constant))
                .filter(|all| IntType::INT.holds(*all))
            {
                Some(all) => constant = all,
                None => bytes = Term::binary(BinOp::Mul, bytes, most),
            }
        }
        if constant > 1 {
            bytes = Term::binary(BinOp::Mul, bytes, Term::int(constant));
        }
        let path = block.path_to(declaration.id()).unwrap_or_default();
        let is_per_thread = is_in_team(&block.along(&path), team_may_grow).map_err(|why| refuse(why.into()))?;
        let scope = path.split_last().unwrap_or_default().0;
        let is_beside = |other: &Var| !scopes[other].contains(&scope) && !scope.contains(&scopes[other]);
        let shared = memories.iter_mut().find(|memory| {
            memory.is_per_thread == is_per_thread
                && memory.bytes.same_as(&bytes)
                && memory.buffers.iter().all(|other| other.name() == var.name() && is_beside(other))
        });
        match shared {
            Some(memory) => memory.buffers.push(var.clone()),
            None => {
                let memory = Var::local(&helpers.fresh_name(&format!("{var}_memory")), Type::void().pointer_to());
                let team = team.clone().filter(|_| is_per_thread);
                memories.push(Memory { var: memory, bytes, is_per_thread, team, buffers: vec![var.clone()] });
            }
        }
        scopes.insert(var, scope);
    }
    Ok(memories)
}

/// Whether one of the terms starts a team of threads, each of which then needs its own buffer.
fn is_in_team(around: &[&Term], team_may_grow: bool) -> std::result::Result<bool, &'static str> {
    let mut teams = 0;
    for term in around {
        teams += usize::from(term.starts_threads());
        if term.has_lanes() {
            return Err("each lane of the `simd` loop around it would need its own");
        }
        if term
            .directives()
            .iter()
            .any(|directive| directive.is_deferred() || directive.clause("num_threads").is_some())
        {
            return Err("the pragma around it hides how many copies it needs");
        }
        if team_may_grow && term.directives().iter().any(|directive| directive.starts_threads()) {
            return Err("a call may change the number of threads of the region around it");
        }
    }
    if teams > 1 { Err("it lies in nested parallel loops") } else { Ok(teams == 1) }
}

impl Memory {
    /// The test that allocates the memory.
    pub fn allocation(&self, helpers: &Helpers) -> Term {
        let count = match &self.team {
            Some(team) => Term::read(team),
            None if self.is_per_thread => helpers.call(Helper::ThreadCount, vec![]),
            None => Term::int(1),
        };
        Term::var(&self.var).set(helpers.call(Helper::Allocate, vec![count, self.bytes.duplicate()]))
    }

    /// The code with pointers into the memory for the buffers.
    pub fn bind(&self, code: &Term, helpers: &Helpers) -> Term {
        let mut pointers = BTreeMap::new();
        let code = code.rewrite(&mut |term| {
            let var = scratch_declared(term).filter(|var| self.buffers.contains(var))?;
            let positive = |length: &Term| match length.constant_value() {
                Some(constant) => Term::int(constant.max(1)),
                None => Term::binary(BinOp::Max, length.clone(), Term::int(1)),
            };
            let rows = var.ty().dimensions().into_iter().flatten().skip(1).collect::<Vec<_>>();
            let row = rows.into_iter().rev().fold(var.ty().cell().clone(), |ty, length| ty.array_of(positive(length)));
            let pointer = var.derive(var.name(), row.pointer_to(), Storage::Local);
            let (number, bytes) = match &self.team {
                // This choice also limits the loop to that many threads.
                Some(team) => (Choice::Thread.call(Some(&Term::read(team))), self.bytes.duplicate()),
                None if self.is_per_thread => (helpers.call(Helper::ThreadNumber, vec![]), self.bytes.duplicate()),
                None => (Term::int(0), Term::int(0)),
            };
            let address = helpers.call(Helper::Slice, vec![Term::read(&self.var), number, bytes]);
            pointers.insert(var.clone(), pointer.clone());
            Some(term.with_kind(Kind::Let(pointer, Some(address))))
        });
        let code = code.rewrite(&mut |term| term.as_var().and_then(|var| pointers.get(var)).map(Term::read));
        let walked = pointers.values().filter(|_| helpers.can_prefetch());
        walked.fold(code, |code, pointer| crate::tiles::prefetch(&code, pointer, helpers))
    }
}

/// The statements, with `cleanup` at their end and before each jump out of them.
pub fn with_cleanup(statements: &[Term], cleanup: &[Term], result: &Var) -> Result<Vec<Term>> {
    let mut all = before_jumps(statements, cleanup, result, false)?;
    if !statements.last().is_some_and(Term::ends_in_jump) {
        all.extend(cleanup.iter().map(Term::duplicate));
    }
    Ok(all)
}

fn before_jumps(statements: &[Term], cleanup: &[Term], result: &Var, is_in_loop: bool) -> Result<Vec<Term>> {
    let mut all = vec![];
    for statement in statements {
        let cleaned = cleanup.iter().map(Term::duplicate);
        match statement.kind() {
            Kind::Break | Kind::Continue if is_in_loop => all.push(statement.clone()),
            Kind::Return(Some(value)) if result.ty().is_void() => {
                all.extend([value.clone()].into_iter().chain(cleaned).chain([statement.with_kind(Kind::Return(None))]));
            }
            Kind::Return(Some(value)) if value.constant_value().is_none() => {
                let result = result.renamed(result.name());
                all.push(Term::declare(&result, Some(value.clone())));
                all.extend(cleaned.chain([statement.with_kind(Kind::Return(Some(Term::read(&result))))]));
            }
            Kind::Return(_) | Kind::Break | Kind::Continue => all.extend(cleaned.chain([statement.clone()])),
            Kind::Opaque(opaque) if !opaque.jumps.is_empty() => {
                return Err(Diagnostic::refused(format!("{} may jump out before the buffers are freed", opaque.what))
                    .at(statement, "this may leave the rewritten code"));
            }
            _ => {
                let is_in_loop = is_in_loop || matches!(statement.kind(), Kind::For(_) | Kind::Repeat(_));
                let mut new = statement.clone();
                let blocks = match statement.kind() {
                    Kind::Seq(_) => vec![vec![]],
                    Kind::If(..) => vec![vec![1], vec![2]],
                    Kind::For(_) | Kind::Repeat(_) => vec![vec![3]],
                    _ => vec![],
                };
                for path in blocks.into_iter().map(optitrust_ast::Path) {
                    let block = statement.at(&path);
                    let inner = before_jumps(block.statements(), cleanup, result, is_in_loop)?;
                    if inner.len() != block.statements().len()
                        || inner.iter().zip(block.statements()).any(|(a, b)| !a.is(b))
                    {
                        new = new.replace_at(&path, block.with_statements(inner));
                    }
                }
                all.push(new);
            }
        }
    }
    Ok(all)
}
