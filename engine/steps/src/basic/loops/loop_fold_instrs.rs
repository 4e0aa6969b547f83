use crate::{Call, Example, Param, ParamType, Step, layout::try_children, pattern::same_head};
use optitrust_ast::{BinOp, Diagnostic, Jump, Kind, Loop, NodeId, Result, Storage, Term, Type, Var};
use optitrust_kernel::Program;

pub const STEP: Step = Step {
    name: "Loop.fold_instrs",
    params: &[Param::TARGET, Param::optional("index", ParamType::Text, "None")],
    summary: "Rolls the statements that the target matches, however many, into a loop.",
    condition: "They are neighbours, and differ only in `int` constants that change by the same amount from each to the \
                next. None is a declaration, or has a `break` or `continue` of an outer loop.",
    example: Example {
        c: "\
void kernel(double *a, const double *b) {
  a[0] = b[1] + b[6];
  a[1] = b[3] + b[5];
  a[2] = b[5] + b[4];
}
",
        script: r#"Loop.fold_instrs([cWrite()], index="k")"#,
    },
    run: |session, args| {
        let (target, index) = (args.target()?, args.get::<Option<String>>("index")?);
        session.basic(Call::new(STEP.name).arg(target.clone()).named("index", index.clone()), |edit| {
            let ids =
                Some(target.matches(edit)).filter(|ids| !ids.is_empty()).map_or_else(|| target.resolve(edit), Ok)?;
            let (block, statements) = neighbours(edit, &ids)?;
            let run = &block.statements()[statements.clone()];
            run.iter().try_for_each(require_repeatable)?;
            let index = Var::local(&edit.name_or_fresh(index.as_deref(), "k", block.id())?, Type::int());
            let aligned: Vec<Term> = run.iter().map(|statement| with_locals_of(statement, &run[0])).collect();
            let body = generalised(&aligned.iter().collect::<Vec<_>>(), &index)?.with_notes(|notes| {
                (notes.before, notes.after) = (vec![], vec![]);
            });
            edit.because(format!("iteration `{index}` is the statement of that number"));

            let rolled = Loop::counting(&index, Term::int(0), Term::int(run.len() as i128), vec![body]);
            edit.splice_range(block.id(), statements, vec![rolled.into()])
        })
    },
};

fn neighbours(program: &Program, ids: &[NodeId]) -> Result<(Term, std::ops::Range<usize>)> {
    let [first, _, ..] = ids else { return Err(Diagnostic::refused("the target must match at least two statements")) };
    let (block, start) = program.block_around(*first)?;
    program.function_around(*first)?;
    for (at, &id) in ids.iter().enumerate() {
        if block.statements().get(start + at).map(Term::id) != Some(id) {
            return Err(Diagnostic::refused("the targets are not neighbouring statements")
                .at(&program.term(id)?, "this one does not come next")
                .help("bring them together with `Instr.move`"));
        }
    }
    Ok((block, start..start + ids.len()))
}

fn require_repeatable(statement: &Term) -> Result<()> {
    let is_unique = |term: &&Term| match term.kind() {
        Kind::Let(var, _) => term.is(statement) || var.storage() != Storage::Local,
        Kind::Opaque(opaque) => !opaque.inert,
        _ => false,
    };
    let jump = statement.jumps_out().into_iter().find(|(jump, _)| *jump != Jump::Return).map(|(_, part)| part);
    match jump.or_else(|| statement.descendants().find(is_unique)) {
        Some(term) => {
            Err(Diagnostic::refused("a declaration, a jump or an opaque statement would mean something else in a loop")
                .at(term, "here"))
        }
        None => Ok(()),
    }
}

/// The statement with the model's variables for those that it declares, where their types agree.
fn with_locals_of(statement: &Term, model: &Term) -> Term {
    let pairs = statement.descendants().flat_map(Term::declared).zip(model.descendants().flat_map(Term::declared));
    let renamed = pairs.filter(|(own, other)| own != other && own.ty().same_as(other.ty()));
    statement.replace_vars(&renamed.map(|(own, other)| (own.clone(), other.clone())).collect(), &Default::default())
}

/// The term that is `terms[k]` when the index is `k`.
fn generalised(terms: &[&Term], index: &Var) -> Result<Term> {
    let first = terms[0];
    let is_same = |term: &Term| {
        term.same_as(first) || first.string_literal().is_some() && term.string_literal() == first.string_literal()
    };
    if terms.iter().all(|term| is_same(term)) {
        return Ok(first.clone());
    }
    let differs = |term: &Term, how: &str| {
        Diagnostic::refused(format!("the statements differ {how}")).at(term, "here").at(first, "from this")
    };
    let constants = terms.iter().map(|term| term.constant_value().filter(|_| term.ty().same_as(&Type::int())));
    if let Some(values) = constants.collect::<Option<Vec<_>>>() {
        let step = values[1] - values[0];
        let is_off =
            |&at: &usize| values[at] != values[0] + step * at as i128 || (step * at as i128).abs() > i32::MAX.into();
        return match (0..values.len()).find(is_off) {
            Some(at) => Err(differs(terms[at], "in constants that are not evenly spaced")
                .help("put the constants in an array with `Variable.intro_pattern_array`")),
            None => Ok(progression(values[0], step, index)),
        };
    }
    if let Some(other) = terms.iter().find(|term| !same_head(term, first)) {
        return Err(differs(other, "in more than integer constants")
            .help("give them one form with `Rewrite.equiv_at` and `Variable.intro_pattern_array`"));
    }
    let mut positions = 0..;
    try_children(first, |_| {
        let position = positions.next().unwrap_or_default();
        generalised(&terms.iter().map(|term| term.child(position)).collect::<Vec<_>>(), index)
    })
}

fn progression(start: i128, step: i128, index: &Var) -> Term {
    let scaled =
        |step| if step == 1 { Term::read(index) } else { Term::binary(BinOp::Mul, Term::int(step), Term::read(index)) };
    match (start, step) {
        (_, 0) => Term::int(start),
        (0, _) => scaled(step),
        (_, ..0) => Term::binary(BinOp::Sub, Term::int(start), scaled(-step)),
        _ => Term::binary(BinOp::Add, scaled(step), Term::int(start)),
    }
}
