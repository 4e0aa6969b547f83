use crate::{
    Call, Example, Param, ParamType, Session, Step, Target,
    basic::{data::matrix_recover_dims::recover_dims, prepare_loop},
};
use optitrust_analysis::{Affine, Range, Region, Symbol, affine_term, bounds_of, defined, is_speculable};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Storage, Term, Type, TypeKind};
use optitrust_kernel::{Position, Program};
use optitrust_legality::{
    bounds,
    evaluation::{sequencer, way_to},
    headers,
    motion::may_not_finish,
};

/// A constant length past this is taken for the limit of a type.
const LONGEST_CONSTANT: i128 = 1 << 24;
/// Past this, a symbolic length is preferred to a constant one.
const SHORT: i128 = 4096;

pub const STEP: Step = Step {
    name: "Loop.hoist_alloc",
    params: &[
        Param::TARGET,
        Param::optional("dest", ParamType::Target, "None"),
        Param::optional("indep", ParamType::List(&ParamType::Text), "[]"),
    ],
    summary: "Moves a declaration out of its loop, or out of all the loops up to `dest`. The variable gets a dimension \
              for each, so that every iteration keeps a cell of its own, except for the loops that `indep` names. \
              Memory from `malloc` becomes one larger array, if `Matrix.recover_dims` accepts it.",
    condition: "The iterations of a loop that gives a dimension are known when it starts.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[i] = t * t;
  }
}
",
        script: r#"Loop.hoist_alloc([cVarDef("t")])"#,
    },
    run: |session, args| {
        let (dest, shared): (Option<Target>, Vec<String>) = (args.get("dest")?, args.get("indep")?);
        session.for_each(&args.target()?, |session, mut id| {
            if session.program().term(id)?.children().into_iter().any(|init| calls_malloc(session.program(), init)) {
                // Otherwise the pointer itself gets a cell for each iteration.
                _ = session.attempt(|session| recover_dims(session, id));
            }
            let program = session.program();
            let around = program.loops_around(id)?;
            let count = match &dest {
                Some(dest) => {
                    let (block, _) = program.gap(dest.one_position(program)?)?;
                    around.iter().filter(|outer| block.path_to(outer.id()).is_some()).count()
                }
                None => 1,
            };
            for depth in 0..count {
                let index =
                    around.iter().rev().nth(depth).and_then(Term::as_loop).map(|header| header.index.to_string());
                id = hoist_alloc(session, id, !index.is_some_and(|index| shared.contains(&index)))?;
            }
            Ok(())
        })
    },
};

fn calls_malloc(program: &Program, init: &Term) -> bool {
    init.descendants().filter_map(Term::as_var).any(|var| var.name() == "malloc" && program.unit().is_library(var))
}

/// Moves the declaration `id` before its loop, and returns it. Its initialiser stays, as an assignment with `id`.
pub fn hoist_alloc(session: &mut Session, id: NodeId, adds_dimension: bool) -> Result<NodeId> {
    let declaration = session.program().term(id)?;
    let is_loop = |term: &Term| matches!(term.kind(), Kind::For(_) | Kind::Repeat(_));
    let Some(outer) = session.program().ancestors(id)?.into_iter().rfind(is_loop).map(|term| term.id()) else {
        return Err(Diagnostic::refused("the declaration is not in a loop").at(&declaration, "this one"));
    };
    prepare_loop(session, outer)?;
    let shared =
        (!adds_dimension).then(|| session.program().for_loop(outer).map(|(_, header)| vec![header.index.to_string()]));
    session.basic(Call::new(STEP.name).arg(id).named("indep", shared.transpose()?), |edit| {
        let (term, declaration) = (edit.term(outer)?, edit.term(id)?);
        let Kind::Let(var, init) = declaration.kind() else {
            return Err(Diagnostic::unusable("the target is not a declaration").at(&declaration, "it matches this"));
        };
        let refuse = |why: &str| {
            Diagnostic::refused(format!("`{var}` cannot leave its loop: {why}")).at(&declaration, "declared here")
        };
        if !var.is_automatic() || var.ty().is_watched() {
            return Err(refuse("it is static, volatile or atomic"));
        }
        if init.is_some() && var.ty().is_array() {
            return Err(refuse("it is an array with an initialiser"));
        }
        if term.descendants().any(|part| matches!(part.kind(), Kind::TypeDef(_))) {
            return Err(refuse("the loop defines a type"));
        }
        headers::plain_header(&term)?;
        let (region, mut proof) = (edit.region(outer)?, edit.proof(outer)?);
        let mut ty = cell_type(var.ty(), &mut |length| match region.value(length) {
            _ if length.constant_value().is_some() => Some(length.clone()),
            Some(value) if value.depth() == 0 => spelled(&value.affine()),
            // Only steps index their own buffers, and they do not mind longer rows.
            Some(value) if var.storage() == Storage::Scratch => {
                largest(&value.affine(), &defined((*region.point(length).context).clone(), value.symbols()))
            }
            _ => None,
        })
        .ok_or_else(|| refuse("its size changes from one iteration to the next"))?;
        let mut subscript = None;
        if adds_dimension {
            let range = region.range(&term, &mut proof)?;
            bounds::require_small(&region, &term, &mut proof)?;
            let counted = dimension(range);
            let is_short = |(_, length): &(Term, Term)| length.constant_value().is_some_and(|length| length <= SHORT);
            let (position, length) = (counted.clone().filter(is_short))
                .or_else(|| dimension_of_array(edit, &region, &term).filter(is_short))
                .or(counted)
                .ok_or_else(|| refuse("the number of iterations cannot be computed before the loop"))?;
            (ty, subscript) = (ty.array_of(length), Some(position));
        }
        edit.because("no iteration reads what another left in the variable");

        let hoisted = var.derive(var.name(), ty.clone(), if ty.is_array() { Storage::Scratch } else { Storage::Local });
        let cell = || subscript.iter().fold(Term::var(&hoisted), |array, position| array.index(position.duplicate()));
        match init {
            Some(init) => {
                let assignment = Kind::Set { place: cell(), op: None, value: init.clone() };
                edit.replace(id, declaration.with_kind(assignment).with_type(var.ty().unqualified()))?;
            }
            None => edit.remove(id)?,
        }
        let renamed = edit.term(outer)?.rewrite(&mut |part| (part.as_var() == Some(var)).then(cell));
        edit.replace(outer, renamed)?;
        let declaration = Term::declare(&hoisted, None);
        edit.insert(Position::Before(outer), vec![declaration.clone()])?;
        Ok(declaration.id())
    })
}

/// The type without `const`, and with lengths that can be computed before the loop.
fn cell_type(ty: &Type, fixed: &mut dyn FnMut(&Term) -> Option<Term>) -> Option<Type> {
    match ty.kind() {
        TypeKind::Array(element, length) => Some(cell_type(element, fixed)?.array_of(fixed(length.as_ref()?)?)),
        _ => ty.lengths().iter().all(|length| length.constant_value().is_some()).then(|| ty.unqualified()),
    }
}

fn spelled(value: &Affine) -> Option<Term> {
    let is_harmless = |symbol: &Symbol| symbol.term(&Type::long()).is_some_and(|term| is_speculable(&term));
    affine_term(value, &Type::long()).filter(|_| value.symbols().iter().all(is_harmless))
}

/// C for a bound of `value` that the loop's surroundings fix: a constant if there is one.
fn largest(value: &Affine, domain: &optitrust_analysis::Condition) -> Option<Term> {
    let constant = domain.maximum(value).filter(|constant| *constant < LONGEST_CONSTANT).map(|most| most.max(1));
    if let Some(short @ ..=SHORT) = constant {
        return Some(Term::int(short));
    }
    let is_fixed = |symbol: &Symbol| symbol.depth() == 0 && spelled(&Affine::symbol(symbol.clone())).is_some();
    let mut upper = bounds_of(value, domain, &is_fixed)?.1;
    upper.retain(|bound| bound.constant.abs() < LONGEST_CONSTANT);
    upper
        .iter()
        .min_by_key(|bound| (bound.as_constant().is_some(), bound.terms().count()))
        .and_then(spelled)
        .or(constant.map(Term::int))
}

/// A subscript that differs in each iteration and is never negative, and a length above it.
fn dimension(range: &Range) -> Option<(Term, Term)> {
    let (domain, index) = (range.domain(), Affine::symbol(range.index.clone()));
    if domain.is_impossible() {
        return Some((Term::int(0), Term::int(1)));
    }
    // Each bound is a distance from one end. An index that starts near zero serves as it is.
    let mut distances = range.bounds.clone();
    distances.sort_by_key(|bound| -bound.coefficient(&range.index));
    let starts_low = domain.minimum(&index).is_some_and(|lowest| (0..=8).contains(&lowest));
    distances.splice(0..0, starts_low.then_some(index));
    let positions: Vec<Affine> = distances
        .iter()
        .map(|distance| distance.floor_div(range.step.abs()))
        .filter(|position| spelled(position).is_some())
        .collect();
    let constant =
        |position: &&Affine| domain.maximum(position).filter(|last| *last < LONGEST_CONSTANT).unwrap_or(i128::MAX) / 9;
    let position = positions.iter().min_by_key(constant)?;
    let length = largest(&(position.clone() + 1), &domain).or_else(|| counted_length(range, position))?;
    Some((spelled(position)?, length))
}

/// The index, and the length of an array that it subscripts in every iteration.
fn dimension_of_array(program: &Program, region: &Region, term: &Term) -> Option<(Term, Term)> {
    let header = term.as_loop()?;
    let length_of = |access: &Term| {
        let (Kind::Get(place) | Kind::Set { place, .. }) = access.kind() else { return None };
        let Kind::Index(array, subscript) = place.kind() else { return None };
        // A structure's last field, and a row of a matrix, are often indexed past their lengths.
        let is_bounded = match array.kind() {
            Kind::Field(whole, name) => whole
                .ty()
                .as_record()
                .is_some_and(|it| !it.is_union && it.fields().last().is_some_and(|last| last.name != *name)),
            kind => matches!(kind, Kind::Var(var) if var.storage() != Storage::Scratch),
        };
        let is_certain = way_to(program, access.id()).is_ok_and(|way| sequencer(&way).is_none());
        let length = (*array.ty().dimensions().first()?)?;
        (is_bounded && is_certain && subscript.as_read() == Some(&header.index)).then(|| length.duplicate())
    };
    let is_plain = |statement: &&Term| {
        matches!(statement.kind(), Kind::Let(..) | Kind::Set { .. }) && !may_not_finish(region, statement)
    };
    let length =
        header.body.statements().iter().take_while(is_plain).flat_map(Term::descendants).find_map(length_of)?;
    Some((Term::read(&header.index), length))
}

/// The length from the loop's own bounds, which are computed here anyway, and so may load or divide.
fn counted_length(range: &Range, position: &Affine) -> Option<Term> {
    let is_fixed = |symbol: &Symbol| symbol.depth() == 0 && range.iterations().symbols().contains(symbol);
    let upper = bounds_of(&(position.clone() + 1), &range.domain(), &is_fixed)?.1;
    let lengths = upper.iter().filter(|bound| bound.constant.abs() < LONGEST_CONSTANT);
    Term::fold(BinOp::Min, lengths.filter_map(|bound| affine_term(bound, &Type::long())))
}
