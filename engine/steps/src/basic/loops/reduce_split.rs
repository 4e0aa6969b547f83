use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Affine, Level, Meaning, Mode, Poly, Proof, Range, Region, Symbol, defined};
use optitrust_ast::{BinOp, Diagnostic, IntType, Kind, Loop, NodeId, Result, Storage, Term, Type, Var};
use optitrust_kernel::Position;
use optitrust_legality::nests::perfect_nest;
use optitrust_legality::{bounds, buffers::cell_of, headers, motion::may_not_finish};

pub const STEP: Step = Step {
    name: "Reduce.split",
    params: &[Param::TARGET, Param::optional("into", ParamType::Text, "None")],
    summary: "Splits a box sum, the two loops around the target's `+=`, into sums of columns, which are computed once \
              into the buffer `into` before the loop along the row, and a sum of neighbouring columns.",
    condition: "What is summed depends on the row's index and the window's only through their sum or difference, and \
                does not change along the row. The sum is of integers, or `fp=\"relaxed\"`.",
    example: Example {
        c: "\
void kernel(int h, int w, const unsigned char *a, unsigned short *b) {
  for (int y = 0; y < h - 2; y++)
    for (int x = 0; x < w - 2; x++) {
      unsigned short total = 0;
      for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) total += a[(y + dy) * w + x + dx];
      b[y * w + x] = total;
    }
}
",
        script: r#"Reduce.split([cPlusEq()], into="columns")"#,
    },
    run: |session, args| {
        let name: Option<String> = args.get("into")?;
        session.for_each(&args.target()?, |session, id| split(session, id, name.as_deref()).map(drop))
    },
};

/// Returns the declaration of the buffer, and the loop that fills it.
pub fn split(session: &mut Session, id: NodeId, name: Option<&str>) -> Result<(NodeId, NodeId)> {
    let statement = session.program().statement_around(id)?;
    let misfit = |why: &str| Diagnostic::refused(format!("this is no box sum: {why}")).at(&statement, "the target");
    let [.., row, window, _] = &session.program().loops_around(id)?[..] else {
        return Err(misfit("it needs a loop along the row, and two over the window"));
    };
    prepare_loop(session, row.id())?;
    session.basic(Call::new(STEP.name).arg(id).named("into", name), |edit| {
        let (row, window, statement) =
            (edit.term(row.id())?, perfect_nest(edit, window.id(), 2)?, edit.term(statement.id())?);
        let (region, mut proof) = (edit.region(row.id())?, edit.proof(id)?);
        let is_alone = window.iter().all(|term| term.child(3).statements().len() == 1)
            && window[1].child(3).statements()[0].is(&statement);
        let (Kind::Set { place, op: Some(BinOp::Add), value }, true) = (statement.kind(), is_alone) else {
            return Err(misfit("the window's loops must hold one `+=` and nothing else"));
        };
        let sum = region
            .accesses_in(&statement)
            .iter()
            .find(|access| access.term.is(place) && access.mode == Mode::Accumulate(BinOp::Add));
        let is_inner = |var: &Var| window.iter().any(|term| term.declared().contains(var));
        let Some(sum) = sum.filter(|sum| {
            sum.is_certain
                && row.child(3).statements().iter().any(|own| own.is(&window[0]))
                && !place.free_vars().iter().any(is_inner)
        }) else {
            return Err(misfit("every iteration along the row must add the whole window into one cell"));
        };
        for term in window.iter().chain([&row]) {
            headers::plain_header(term)?;
            headers::require_fixed_header(&region, term, &mut proof)?;
        }
        let along = region.range(&row, &mut proof)?;
        let ranges = [region.range(&window[0], &mut proof)?, region.range(&window[1], &mut proof)?];
        let is_local =
            |var: &Var| row.child(3).descendants().any(|part| part.declared().contains(var)) && !is_inner(var);
        let is_fixed = |term: &Term| {
            term.children()
                .into_iter()
                .take(3)
                .flat_map(Term::free_vars)
                .all(|var| !is_local(&var) && !is_inner(&var) && !row.declared().contains(&var))
        };
        if !window.iter().all(is_fixed)
            || value.free_vars().iter().any(is_local)
            || !headers::is_repeatable(&region, value, &mut proof)
        {
            return Err(misfit("the window, or what is summed, changes along the row"));
        }
        let mut choices = [1, 0].into_iter().flat_map(|across| [(across, 1), (across, -1)]);
        let Some((across, sign)) =
            choices.find(|&(across, sign)| slides(&region, value, &along.index, &ranges[across].index, sign))
        else {
            return Err(misfit("what is summed does not slide with the row")
                .help("`Matrix.inline_constant` removes weights that are all the same"));
        };
        let offset = Affine::symbol(ranges[across].index.clone()) * sign;
        let reach = ranges[across].domain().minimum(&offset).zip(ranges[across].domain().maximum(&offset));
        let is_dense = along.step == 1 && ranges[across].step.abs() == 1 && ranges[across].fixed_iterations().is_some();
        let Some((low @ ..=0, high @ 0..)) = reach.filter(|_| is_dense) else {
            return Err(misfit(
                "the row and the window must advance by one, and the window have constant bounds around 0",
            ));
        };
        bounds::require_small(&region, &row, &mut proof)?;
        require_room(&region, &row, along, (low, high), &mut proof)?;
        edit.note_usage(&region);
        edit.prove(|edit| {
            if may_not_finish(&region, &row) {
                return Err(Diagnostic::refused("the row may not finish, and all its columns would be summed first")
                    .at(&row, "this loop runs unknown code"));
            }
            if !region.commute(sum, sum) {
                return Err(Diagnostic::refused(format!(
                    "{} is a floating-point sum whose rounding depends on the order",
                    sum.name()
                ))
                .at(&statement, "summed here")
                .help("`--fp relaxed` allows a reduction to be reordered"));
            }
            edit.because("the same terms are added, by columns");
            Ok(())
        })?;

        let ty: Type = match place.ty().as_int() {
            Some(int) if int.bits > 64 => return Err(misfit("the sum is wider than 64 bits")),
            Some(int) if int.signed => (if int.bits > 32 { IntType::UNSIGNED_LONG } else { IntType::UNSIGNED }).into(),
            _ => place.ty().unqualified(),
        };
        let (header, sliding) = (headers::plain_header(&row)?, headers::plain_header(&window[across])?);
        let start = bounds::plus(bounds::start_of(header).duplicate(), low);
        let end = bounds::plus(
            bounds::stop_of(header).duplicate(),
            high + i128::from(bounds::is_inclusive(header.comparison)),
        );
        let from_start = |position: Term| match start.constant_value() {
            Some(0..=8) => position,
            _ => Term::binary(BinOp::Sub, position.converted(&Type::long()), start.duplicate()),
        };
        let length = from_start(end.duplicate());
        let columns = Var::new(&edit.name_or_fresh(name, "columns", id)?, ty.array_of(length), Storage::Scratch, None);
        let (index, total) =
            (header.index.renamed(header.index.name()), Var::local(&edit.fresh_name("column", id), ty.clone()));
        let term = value
            .duplicate()
            .rename(&header.index, &index)
            .substitute(&sliding.index, &Term::int(0).converted(sliding.index.ty()));
        let term =
            if term.ty().as_int().is_some_and(|int| int.signed && int.bits >= 32) { term.cast(&ty) } else { term };
        let down = window[1 - across]
            .with_loop(|down| down.body = Term::seq(vec![Term::var(&total).update(Some(BinOp::Add), term)]));
        let store = cell_of(&columns, [from_start(Term::read(&index))]).set(Term::read(&total));
        let body = vec![Term::declare(&total, Some(Term::int(0))), down.duplicate(), store];
        let fill = Term::from(Loop {
            axes: header.axes.clone(),
            ..Loop::counting(&index, start.duplicate(), bounds::for_index(end, index.ty()), body)
        });
        let position = Term::binary(
            if sign > 0 { BinOp::Add } else { BinOp::Sub },
            Term::read(&header.index),
            Term::read(&sliding.index),
        );
        let value = cell_of(&columns, [from_start(position)]).get();
        let add = statement.with_kind(Kind::Set { place: place.clone(), op: Some(BinOp::Add), value });
        edit.splice(
            window[0].id(),
            vec![window[across].with_loop(|sliding| sliding.body = sliding.body.with_statements(vec![add]))],
        )?;
        let declaration = Term::declare(&columns, None);
        edit.insert(Position::Before(row.id()), vec![declaration.clone(), fill.clone()])?;
        Ok((declaration.id(), fill.id()))
    })
}

/// Whether `term` depends on the two indices only through `along + sign * across`.
pub(crate) fn slides(region: &Region, term: &Term, along: &Symbol, across: &Symbol, sign: i128) -> bool {
    let uses =
        |symbol: &Symbol| Symbol::sources([symbol.clone()]).iter().any(|source| source == along || source == across);
    // An unknown may depend on the indices in any way.
    let is_known = |value: &&Poly| {
        !Symbol::sources(value.symbols()).iter().any(|symbol| matches!(symbol.meaning(), Meaning::Unknown(_)))
    };
    let has_equal_strides =
        region.value(term).filter(is_known).and_then(|value| value.strides(&uses)).is_some_and(|(strides, _)| {
            let stride = |index: &Symbol| strides.get(index).cloned().unwrap_or_default();
            strides.keys().all(|symbol| symbol == along || symbol == across)
                && stride(along) * &sign.into() == stride(across)
        });
    let is_named = |index: &Symbol| matches!(index.meaning(), Meaning::Index(var) if term.named().contains(var));
    has_equal_strides
        || !is_named(along)
            && !is_named(across)
            && term.children().into_iter().all(|part| slides(region, part, along, across, sign))
}

/// The columns are computed only if the row has a cell, and their index must fit its type.
fn require_room(
    region: &Region,
    row: &Term,
    along: &Range,
    (low, high): (i128, i128),
    proof: &mut Proof,
) -> Result<()> {
    let int = along.index.ty().as_int().filter(|int| int.signed).unwrap_or(IntType::BOOL);
    let index = Affine::symbol(along.index.clone());
    let overflow = ((index.clone() + low).below(int.min()) | (index + high).at_least(int.max())) & along.iterations();
    let busy = || Level::busy(&along.domain(), &Vec::from_iter(region.level(row).cloned()));
    if [!along.is_entered(), overflow]
        .into_iter()
        .all(|violation| proof.rule_out(defined(violation & &along.context, []), busy))
    {
        return Ok(());
    }
    Err(Diagnostic::refused("the row may be empty, or its index not hold the position of the last column")
        .at(row, "this loop")
        .help("use a signed index, and bounds that do not change with the outer loops"))
}
