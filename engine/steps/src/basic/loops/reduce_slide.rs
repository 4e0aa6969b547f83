use super::reduce_split::slides;
use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Level, Mode, Writes};
use optitrust_ast::{BinOp, Diagnostic, IntType, Kind, NodeId, Notes, Result, Term, Type, Var};
use optitrust_kernel::{
    Program,
    copying::{check_copyable, copy},
};
use optitrust_legality::{bounds, headers};

pub const STEP: Step = Step {
    name: "Reduce.slide",
    params: &[Param::TARGET, Param::optional("mark_alloc", ParamType::Text, "None")],
    summary: "Computes a sum over a moving window once, for the first iteration of the loop around it. Each later \
              iteration adds the term that enters and takes off the one that leaves. The sum's declaration gets the \
              mark `mark_alloc`.",
    condition: "The window moves by one with the loop, and its terms do not change. The sum is of integers, which then \
                wrap, or `fp=\"relaxed\"`.",
    example: Example {
        c: "\
void kernel(int n, int w, const unsigned char *in, int *out) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < w; k++) s += in[i + k];
    out[i] = s;
  }
}
",
        script: r#"Reduce.slide([cVarDef("s")])"#,
    },
    run: |session, args| {
        let mark: Option<String> = args.get("mark_alloc")?;
        session.for_each(&args.target()?, |session, id| slide(session, id, mark.as_deref()))
    },
};

/// `T var = first; for (...) var += term;`
pub struct Sum {
    pub declaration: Term,
    pub var: Var,
    pub window: Term,
    pub update: Term,
}

impl Sum {
    /// The sum that `id` is a part of or uses, or the first inside it.
    pub fn near(program: &Program, id: NodeId) -> Result<Self> {
        let term = program.term(id)?;
        let is_meant = |sum: &Self| {
            [&sum.declaration, &sum.window].iter().any(|part| part.path_to(id).is_some()) || term.mentions(&sum.var)
        };
        let mut around =
            program.ancestors(id)?.into_iter().rev().flat_map(|block| Self::all_in(&block)).filter(is_meant);
        let inside = term.descendants().flat_map(Self::all_in).next();
        inside.or_else(|| around.next()).ok_or_else(|| {
            Diagnostic::refused("there is no sum here")
                .at(&term, "the target")
                .help("a sum is a declaration with a first value, and then a loop whose body is one `+=` to it")
        })
    }

    fn all_in(block: &Term) -> Vec<Self> {
        let sum = |pair: &[Term]| {
            let (Kind::Let(var, Some(_)), [update]) = (pair[0].kind(), pair[1].as_loop()?.body.statements()) else {
                return None;
            };
            let Kind::Set { place, op: Some(BinOp::Add), value } = update.kind() else { return None };
            let is_sum = place.as_var() == Some(var) && var.is_automatic() && !value.mentions(var);
            is_sum.then(|| Self {
                declaration: pair[0].clone(),
                var: var.clone(),
                window: pair[1].clone(),
                update: update.clone(),
            })
        };
        block.statements().windows(2).filter_map(sum).collect()
    }
}

pub fn slide(session: &mut Session, id: NodeId, mark: Option<&str>) -> Result<()> {
    if let Some(outermost) = session.program().loops_around(id)?.first() {
        crate::basic::scalars::variable_localize::localize_all(session, outermost.id())?;
    }
    let declaration = Sum::near(session.program(), id)?.declaration;
    let outer = session.program().parent(session.program().block_around(declaration.id())?.0.id())?;
    let misfit = |why: &str| Diagnostic::refused(format!("the sum cannot slide: {why}")).at(&declaration, "this sum");
    if outer.as_loop().is_none() {
        return Err(misfit("it is not directly in a loop"));
    }
    prepare_loop(session, outer.id())?;
    session.basic(Call::new(STEP.name).arg(id).named("mark_alloc", mark), |edit| {
        let (outer, sum) = (edit.term(outer.id())?, Sum::near(edit, declaration.id())?);
        let (header, inner) = (headers::plain_header(&outer)?, headers::plain_header(&sum.window)?);
        let (region, mut proof) = (edit.region(outer.id())?, edit.proof(outer.id())?);
        let (along, across) = (region.range(&outer, &mut proof)?, region.range(&sum.window, &mut proof)?);
        let (first, term) = (sum.declaration.child(0), sum.update.child(1));
        [&outer, &sum.window]
            .into_iter()
            .try_for_each(|part| headers::require_fixed_header(&region, part, &mut proof))?;
        headers::require_no_continue(&region, header.body.statements())?;
        check_copyable(&header.body)?;
        let is_part = |statement: &&Term| statement.is(&sum.declaration) || statement.is(&sum.window);
        let others: Vec<&Term> = header.body.statements().iter().filter(|statement| !is_part(statement)).collect();
        let is_local = |var: &Var| others.iter().any(|other| other.declared().contains(var));
        let update = region.accesses_in(&sum.update).iter().find(|access| access.mode == Mode::Accumulate(BinOp::Add));
        let is_steady = region.variables().is_register(&sum.var)
            && !Writes::of(others.iter().copied()).vars.contains(&sum.var)
            && !first.mentions(&header.index)
            && ![first, &sum.window].iter().any(|part| part.free_vars().iter().any(is_local))
            && [first, term].into_iter().all(|part| headers::is_repeatable(&region, part, &mut proof));
        let Some(update) = update.filter(|_| is_steady && header.mode == Default::default()) else {
            return Err(misfit("the loop changes it or its terms in another way, or is parallel"));
        };
        // Either both ends of the window move and the terms stay, or the ends stay and the terms move.
        let has_pace = |pace: i128| {
            let is_plain = |bound: &optitrust_analysis::Affine| {
                bound.symbols().iter().all(|symbol| symbol.depth() == 0 || symbol.is_index())
                    && bound.coefficient(&along.index) == -pace * bound.coefficient(&across.index)
            };
            along.step == 1 && across.step == 1 && across.bounds.len() == 2 && across.bounds.iter().all(is_plain)
        };
        if !(has_pace(1) && !term.mentions(&header.index)
            || has_pace(0) && slides(&region, term, &along.index, &across.index, 1))
        {
            return Err(misfit("its window does not move by one term in each iteration"));
        }
        let levels: Vec<_> = [&outer, &sum.window].into_iter().filter_map(|part| region.level(part).cloned()).collect();
        let empty = [!along.is_entered() & &along.context, !across.is_entered() & &across.context];
        if !empty.into_iter().all(|empty| proof.rule_out(empty, || Level::busy(&across.domain(), &levels))) {
            return Err(misfit("the loop or the window may be empty"));
        }
        edit.note_usage(&region);
        edit.prove(|edit| {
            if !region.commute(update, update) {
                return Err(Diagnostic::refused(format!(
                    "sliding would change the rounding of the floating-point sum `{}`",
                    sum.var
                ))
                .at(&sum.update, "summed here")
                .help("`--fp relaxed` allows it"));
            }
            edit.because("each window is the last one, with one term more and one less");
            Ok(())
        })?;

        // Every new expression is one that the source computes, in this iteration or the last.
        let (index, ty) = (&header.index, header.index.ty());
        let step = |value: Term, op| Term::binary(op, value, Term::int(1));
        let start = header.start.clone().converted(ty);
        let last = if bounds::is_inclusive(inner.comparison) {
            inner.stop.clone()
        } else {
            step(inner.stop.clone(), BinOp::Sub)
        };
        let at =
            |position: &Term| term.duplicate().substitute(&inner.index, &position.clone().converted(inner.index.ty()));
        let leaving = at(&inner.start).substitute(index, &step(Term::read(index), BinOp::Sub).converted(ty));
        let is_narrow = |ty: &Type| ty.as_int().is_none_or(|int| int.bits <= 16);
        let exact: Option<Type> = match sum.var.ty().as_int() {
            Some(int) if int.bits > 64 => return Err(misfit("it is wider than 64 bits")),
            Some(int) if int.bits > 32 => Some(IntType::UNSIGNED_LONG.into()),
            Some(_) => (!is_narrow(sum.var.ty()) || !is_narrow(term.ty())).then(|| IntType::UNSIGNED.into()),
            None => Some(sum.var.ty().common(term.ty())),
        };
        let [entering, leaving] = [at(&last), leaving].map(|term| exact.iter().fold(term, Term::converted));
        let change = Term::var(&sum.var).update(Some(BinOp::Add), Term::binary(BinOp::Sub, entering, leaving));
        let later = copy(&Term::seq(
            header
                .body
                .statements()
                .iter()
                .filter(|statement| !statement.is(&sum.declaration))
                .map(|statement| if statement.is(&sum.window) { change.clone() } else { statement.clone() })
                .collect(),
        ));
        let second = match start.constant_value() {
            Some(first) => Term::int(first + 1),
            None => step(start.duplicate(), BinOp::Add),
        };
        let mut statements = header.body.substitute(index, &start).statements().to_vec();
        for statement in statements.iter_mut().filter(|statement| statement.id() == sum.declaration.id()) {
            *statement = statement.with_notes(|notes| notes.marks.extend(mark.map(Into::into)));
        }
        let rest = headers::with_comments_of(&outer, &Notes::default());
        statements.push(rest.with_loop(|header| (header.start, header.body) = (second, later)));
        edit.splice(outer.id(), statements)
    })
}
