use crate::{
    Args, Call, Example, Param, ParamType, Session, Step,
    staging::{Layout, Part, Stage, Staged, Transfers, Use, spelled},
};
use optitrust_analysis::{Access, Base, Condition, Meaning, Mode, Pair, Proof, Region, Selector};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Storage, Term, Type, Var};
use optitrust_kernel::Position;
use optitrust_legality::bounds;

const VAR: Param = Param::required("var", ParamType::Text);
const CONDITION: &str = "The subscripts are affine, and nothing else uses the cells meanwhile, if either side writes. The \
                         cells of an array that is only read are known in advance. A store that depends on the data is a \
                         statement of its own.";

pub const STAGE: Step = Step {
    name: "Matrix.stage",
    params: &[
        Param::TARGET,
        VAR,
        Param::optional("into", ParamType::Text, "None"),
        Param::optional("along", ParamType::List(&ParamType::Text), "None"),
    ],
    summary: "Makes the block, from the target on, work on a copy of the part of `var` that it uses. The copy has one \
              dimension for each loop that indexes `var`, in those loops' order; if the subscripts differ, as in a \
              stencil, it is the box around them. The cells read are copied in, and those written are copied back. \
              With `along`, only the uses whose subscripts depend on all those indices get the copy.",
    condition: CONDITION,
    example: Example {
        c: "\
void kernel(int n, int m, double *y, const double *a) {
  for (int t = 0; t < 4; t++)
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++)
        y[j] += t * a[i * m + j];
}
",
        script: r#"Matrix.stage([cFor("t")], var="a", into="columns")"#,
    },
    run: |session, args| {
        let along = args.get::<Option<Vec<String>>>("along")?.unwrap_or_default();
        run(session, args, Shape::Packed { along: &along }, args.get("into")?)
    },
};

pub const STACK_COPY: Step = Step {
    name: "Matrix.stack_copy",
    params: &[
        Param::TARGET,
        VAR,
        Param::optional("copy_var", ParamType::Text, "None"),
        Param::optional("copy_dims", ParamType::Int, "None"),
    ],
    summary: "Makes one statement work on a copy of the part of `var` that it uses, with at most `copy_dims` \
              dimensions. A small copy goes on the stack.",
    condition: CONDITION,
    example: Example {
        c: "\
void kernel(int n, int p, float sum[][8], const float b[][8]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < p; k++)
      for (int j = 0; j < 8; j++)
        sum[i][j] += b[k][j];
}
",
        script: r#"Matrix.stack_copy([cFor("k")], var="sum", copy_var="s", copy_dims=1)"#,
    },
    run: |session, args| run(session, args, Shape::Box { most: args.get("copy_dims")? }, args.get("copy_var")?),
};

pub const LOCAL_NAME: Step = Step {
    name: "Matrix.local_name",
    params: &[
        Param::TARGET,
        VAR,
        Param::optional("into", ParamType::Text, "None"),
        Param::optional("local_var", ParamType::Text, "None"),
    ],
    summary: "Makes one statement, or a function, work on a copy of the part of `var` that it uses, with the dimensions in their own \
              order. `into` or `local_var` names the copy.",
    condition: CONDITION,
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
",
        script: r#"Matrix.local_name([cFor("i")], var="a", into="own")"#,
    },
    run: |session, args| {
        let name = args.get::<Option<String>>("into")?.or(args.get("local_var")?);
        run(session, args, Shape::Box { most: None }, name)
    },
};

#[derive(Clone, Copy)]
enum Shape<'a> {
    /// For the rest of the block, and the uses that move with all these indices.
    Packed { along: &'a [String] },
    /// For one statement, with at most so many dimensions.
    Box { most: Option<usize> },
}

fn run(session: &mut Session, args: &Args, shape: Shape, name: Option<String>) -> Result<()> {
    let var: String = args.get("var")?;
    session.for_each(&args.target()?, |session, id| copy(session, id, &var, name.as_deref(), shape).map(drop))
}

/// Gives the statement `id` a copy of `var` with the same order of dimensions. Returns the copy.
pub fn local_name(session: &mut Session, id: NodeId, var: &str, into: Option<&str>) -> Result<Var> {
    copy(session, id, var, into, Shape::Box { most: None })
}

fn copy(session: &mut Session, id: NodeId, name: &str, into: Option<&str>, shape: Shape) -> Result<Var> {
    let call = |step: &Step| Call::new(step.name).arg(id).named("var", name);
    let call = match shape {
        Shape::Packed { along } => {
            call(&STAGE).named("into", into).named("along", (!along.is_empty()).then(|| along.to_vec()))
        }
        Shape::Box { most: None } => call(&LOCAL_NAME).named("into", into),
        Shape::Box { most } => call(&STACK_COPY).named("copy_var", into).named("copy_dims", most),
    };
    let (is_packed, along) = if let Shape::Packed { along } = shape { (true, along) } else { (false, &[][..]) };
    session.basic(call, |edit| {
        let body = edit.term(id)?.as_function().map(|function| function.body.clone());
        let runs_to_end = body.is_some() || is_packed;
        let (block, first) = body.map_or_else(|| edit.block_around(id), |body| Ok((body, 0)))?;
        let rest = &block.statements()[first..if runs_to_end { block.statements().len() } else { first + 1 }];
        if rest.is_empty() {
            return Err(Diagnostic::refused(format!("the code uses no variable `{name}`")).at(&block, "it is empty"));
        }
        let (var, statements) = users(rest, name)?;
        let start = statements[0].id();
        let (region, mut proof) = (edit.region_from(start, statements.len())?, edit.proof(start)?);
        edit.note_usage(&region);
        let refuse = |why: &str| Diagnostic::refused(format!("`{var}` cannot be staged: {why}"));
        let Cells { cells, parts, others } = cells_of(&region, statements, &var, along)?;
        let writes = cells.iter().any(|cell| cell.mode.writes());
        if let Some(exit) = statements.iter().flat_map(|term| region.exits_of(term)).next().filter(|_| writes) {
            return Err(refuse("the code may leave before the copy is written back").at(&exit.term, "it leaves here"));
        }
        edit.prove(|edit| {
            if let Some(call) =
                others.iter().find(|access| access.location.base == optitrust_analysis::Base::Everything)
            {
                return Err(
                    refuse(&format!("{} are unknown", call.name())).at(&call.term, "this may use it, or never return")
                );
            }
            edit.because(format!("nothing else uses the copied cells of `{var}` meanwhile"));
            let found = region.forbid(&cells, others, 0, &|_| Condition::TRUE, &mut proof);
            found.map_err(|found| found.refusal(&format!("keep `{var}` in a copy meanwhile")))
        })?;
        proof.assume(region.premises().iter().cloned());

        let stage = Stage::new(&region, statements, &edit.ancestors(start)?);
        let uses = uses_of(&cells);
        let packed = std::iter::once_with(|| Layout::packed(&stage, &uses)).filter(|_| is_packed);
        let boxes = [true, false].into_iter().map(|splits| Layout::boxed(&stage, &uses, splits));
        let layout = packed.chain(boxes).flatten().find(|layout| is_one_to_one(&region, &cells, layout, &mut proof));
        let layout = layout.ok_or_else(|| {
            refuse("the cells that the code uses are not known in advance")
                .at(&cells[0].term, "this needs subscripts and loop bounds that are affine")
        })?;
        if let Shape::Box { most: Some(most) } = shape
            && layout.dimensions.len() > most
        {
            let count = layout.dimensions.len();
            return Err(refuse(&format!("the code moves along {count} of its dimensions, and `copy_dims` is {most}"))
                .at(&cells[0].term, "used here"));
        }
        for level in cells
            .iter()
            .flat_map(|cell| &cell.loops)
            .filter(|level| region.known_range(&level.term).is_some())
            .collect::<Vec<_>>()
        {
            bounds::require_small(&region, &level.term, &mut proof)?;
        }
        let may_compare = edit.unit().float_control().is_none();
        let transfers =
            Transfers::plan(&stage, &cells, &parts, &uses, &layout, may_compare).map_err(|(cell, why)| {
                refuse(why)
                    .at(&cell.term, "whether this happens depends on the data")
                    .help("make the access unconditional")
            })?;

        let ty = layout.array_type(cells[0].term.ty());
        let storage = if ty.is_array() { Storage::Scratch } else { Storage::Local };
        let copy = var.derive(&edit.name_or_fresh(into, &format!("{var}_copy"), start)?, ty, storage);
        let edited = || {
            let (own, original) = (layout.cell(&copy)?, original_cell(&cells[0], &layout)?);
            let staged = Staged { stage: &stage, layout: &layout, cells: &cells, copy: &copy, own, original };
            transfers.code(&staged, &|stem| edit.fresh_name(stem, start))
        };
        let edited = edited().ok_or_else(|| {
            refuse("no loops can copy exactly the cells that the code uses").at(&cells[0].term, "used here")
        })?;
        let position = edit.gap(Position::Before(start))?.1;
        edit.splice_range(block.id(), position..position + statements.len(), edited)?;
        Ok(copy)
    })
}

/// The variable of this name, and the statements from its first use to its last.
fn users<'a>(statements: &'a [Term], name: &str) -> Result<(Var, &'a [Term])> {
    let named = |statement: &Term| statement.free_vars().into_iter().find(|var| var.name() == name);
    let found = statements.iter().enumerate().find_map(|(first, statement)| Some((first, named(statement)?)));
    let (first, var) = found.ok_or_else(|| {
        Diagnostic::refused(format!("the code uses no variable `{name}` that is declared outside it"))
            .at(&statements[0], "from here on")
    })?;
    // A pointer that is made from the variable may be used further on.
    let mut carriers = vec![var.clone()];
    let mut last = first;
    for (position, statement) in statements.iter().enumerate().skip(first) {
        if carriers.iter().any(|carrier| statement.mentions(carrier)) {
            carriers.extend(statement.declared().iter().filter(|declared| declared.ty().is_pointer()).cloned());
            last = position;
        }
    }
    Ok((var, &statements[first..=last]))
}

struct Cells<'a> {
    /// The accesses to the array, each widened to its whole cell.
    cells: Vec<Access>,
    /// For each, the part that it is in, and whether it is all of that.
    parts: Vec<(Part, bool)>,
    others: Vec<&'a Access>,
}

fn cells_of<'a>(region: &'a Region, statements: &[Term], var: &Var, along: &[String]) -> Result<Cells<'a>> {
    let refuse =
        |why: &str, term: &Term| Diagnostic::refused(format!("`{var}` cannot be staged: {why}")).at(term, "used here");
    let is_pointer_itself =
        |access: &Access| var.ty().is_pointer() && access.location.base == Base::Object { var: var.clone(), depth: 0 };
    let table_of = |access: &Access| access.location.base.table().and_then(|table| table.base.var()).cloned();
    let is_wanted = |access: &Access| along.iter().all(|index| access.location.moves_with(index));
    // Of a table or a structure of pointers, the cells behind those pointers are staged.
    let depth_of = |access: &Access| match &access.location.base {
        base if base.table().is_some() => 2,
        Base::Pointer { value, .. } if matches!(value.meaning(), Meaning::Load(_)) => 1,
        _ => 0,
    };
    let is_rooted = |access: &&Access| access.term.root_var() == Some(var) || table_of(access).as_ref() == Some(var);
    let deepest = region.accesses().iter().filter(is_rooted).filter(|access| is_wanted(access)).map(depth_of).max();
    let is_cell = |access: &Access| {
        access.term.is_place()
            && !is_pointer_itself(access)
            && deepest.is_none_or(|deepest| deepest == 0 || depth_of(access) == deepest && is_wanted(access))
    };
    let is_direct = |access: &&Access| is_cell(access) && access.term.root_var() == Some(var);
    let is_inner =
        |pointer: &Var| statements.iter().flat_map(Term::descendants).any(|term| term.declared().contains(pointer));
    let is_derived =
        |access: &&Access| is_cell(access) && access.location.base.var().or(table_of(access).as_ref()) == Some(var);
    let first =
        region.accesses().iter().find(is_direct).or_else(|| region.accesses().iter().find(is_derived)).ok_or_else(
            || {
                refuse("the code does not read or write its cells itself", &statements[0])
                    .help("inline the functions that do")
            },
        )?;
    let (mut cells, mut parts, mut others) = (vec![], vec![], vec![]);
    for access in region.accesses() {
        let is_through_inner = access.term.is_place()
            && access.location.base == first.location.base
            && access.term.root_var().is_some_and(is_inner);
        if !is_direct(&access) && !is_through_inner || !is_wanted(access) {
            others.push(access);
            continue;
        }
        let qualifiers = access.term.ty().qualifiers;
        if qualifiers.volatile || qualifiers.atomic {
            return Err(refuse("its cells are volatile or atomic", &access.term));
        }
        if access.location.base != first.location.base || access.location.base.depth() > 0 {
            return Err(refuse("its cells are not all in one array", &access.term));
        }
        let as_certain = (!access.is_certain).then(|| region.on_every_path(access)).flatten();
        let mut cell = as_certain.unwrap_or_else(|| access.clone());
        let depth = usize::from(cell.location.offset().is_some());
        while cell.location.path.len() > depth {
            if let Some(Selector::Field { .. }) = cell.location.path.pop() {
                cell.term =
                    record_of(&cell.term).ok_or_else(|| refuse("this points into one of its cells", &access.term))?;
            }
        }
        let is_whole = |ty: &Type| {
            ty.as_record().is_none_or(|record| {
                record.fields().iter().all(|field| field.ty.dimensions().iter().all(Option::is_some))
            })
        };
        let is_pure = |part: &Term| !matches!(part.kind(), Kind::Set { .. } | Kind::Increment { .. } | Kind::Call(..));
        if !is_whole(cell.term.ty())
            || cell.term.ty().is_array()
            || !cell.term.descendants().all(is_pure)
            || !cell.term.ty().same_as(cells.first().map_or(&cell.term, |other: &Access| &other.term).ty())
        {
            return Err(refuse("this is no plain cell", &access.term));
        }
        cell.ty = cell.term.ty().unqualified();
        cell.mode = match access.mode {
            Mode::Accumulate(_) => Mode::Update,
            mode => mode,
        };
        parts.push(Part::of(&access.term, &cell.term));
        cells.push(cell);
    }
    if cells.is_empty() {
        return Err(refuse(&format!("no use has subscripts that depend on `{}`", along.join("` and `")), &first.term));
    }
    Ok(Cells { cells, parts, others })
}

/// The record that a place is in, through one field and any of that field's subscripts.
fn record_of(place: &Term) -> Option<Term> {
    match place.kind() {
        Kind::Field(record, _) => Some(record.clone()),
        Kind::Index(array, _) if array.ty().is_array() => record_of(array),
        _ => None,
    }
}

fn uses_of(cells: &[Access]) -> Vec<Use> {
    let declared = |cell: &Access| match cell.location.path.first() {
        Some(Selector::Cell { subscripts, .. }) => subscripts.clone(),
        _ => Some(vec![]),
    };
    let is_declared = cells.iter().all(|cell| declared(cell).is_some());
    let subscripts = |cell: &Access| {
        declared(cell).filter(|_| is_declared).unwrap_or_else(|| Vec::from_iter(cell.location.offset().cloned()))
    };
    cells
        .iter()
        .map(|cell| Use { loops: cell.loops.clone(), domain: cell.domain.clone(), subscripts: subscripts(cell) })
        .collect()
}

/// Proves that a cell which is written has only one place in the copy.
fn is_one_to_one(region: &Region, cells: &[Access], layout: &Layout, proof: &mut Proof) -> bool {
    let mut pairs = (0..cells.len()).flat_map(|first| (first..cells.len()).map(move |second| (first, second)));
    proof.holds(|proof| {
        pairs.all(|(first, second)| {
            let points = || layout.points[first].iter().zip(&layout.points[second]);
            let differ = |pair: &Pair| Condition::any(points().map(|(own, other)| !own.equals(pair.in_second(other))));
            region.forbid([&cells[first]], [&cells[second]], 0, &differ, proof).is_ok()
        })
    })
}

/// The cell of the original at a point of the layout.
pub(crate) fn original_cell(cell: &Access, layout: &Layout) -> Option<Term> {
    let base = &cell.location.base;
    if layout.subscripts.is_empty() {
        return base.var().map(Term::var);
    }
    if let Some(table) = base.table() {
        let [row, column] = &layout.subscripts[..] else { return None };
        let (pointer, _) = table.row_pointer(table.base.address()?, spelled(&row.affine())?)?;
        return Some(pointer.index(spelled(&column.affine())?)).filter(|place| place.ty().same_as(cell.term.ty()));
    }
    let address = base.address()?;
    let rank = 1 + address.ty().element()?.dimensions().len();
    let address = if rank == layout.subscripts.len() { address } else { address.cast(&cell.term.ty().pointer_to()) };
    let place = layout
        .subscripts
        .iter()
        .try_fold(address, |array, subscript| Some(array.index(spelled(&subscript.affine())?)))?;
    let keeps_alignment = place.may_be_misaligned() || !cell.term.may_be_misaligned();
    (place.ty().same_as(cell.term.ty()) && keeps_alignment).then_some(place)
}
