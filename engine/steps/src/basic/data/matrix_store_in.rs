use crate::{Call, Example, Param, ParamType, Session, Step, basic::scalars::variable_localize};
use optitrust_analysis::{Condition, Mode};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Program;
use optitrust_legality::{evaluation::is_bit_field, motion::may_not_finish};

pub const STEP: Step = Step {
    name: "Matrix.store_in",
    params: &[Param::TARGET, Param::required("var", ParamType::Text), Param::required("into", ParamType::Text)],
    summary: "Keeps the scalar `var` in the cell of `into` that finally receives it. The target is, or holds, the \
              assignment to that cell.",
    condition: "The cell has the variable's type, is known where the variable is declared and is always assigned, and \
                nothing else uses it meanwhile.",
    example: Example {
        c: "\
void kernel(int n, int m, double *y, const double *a) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j];
    y[i] = sum;
  }
}
",
        script: r#"Matrix.store_in([cFor("i")], var="sum", into="y")"#,
    },
    run: |session, args| {
        let (var, into): (String, String) = (args.get("var")?, args.get("into")?);
        session.for_each(&args.target()?, |session, id| store_in(session, id, &var, &into))
    },
};

/// The assignment of the variable to a cell of `into` that is in the target, or else in the target's surroundings.
fn receiver(program: &Program, id: NodeId, name: &str, into: &str) -> Result<(Term, Var)> {
    let receives = |term: &Term| {
        let Kind::Set { place, op: None, value } = term.kind() else { return None };
        let var = value.free_vars().into_iter().find(|var| var.name() == name)?;
        (place.root_var()?.name() == into).then(|| (term.clone(), var))
    };
    let target = program.term(id)?;
    let around = program.ancestors(id)?.into_iter().skip(1).rev();
    [target.clone()].into_iter().chain(around).find_map(|scope| scope.descendants().find_map(receives)).ok_or_else(
        || {
            Diagnostic::refused(format!("no cell of `{into}` receives `{name}`"))
                .at(&target, "in or around this")
                .help(format!("it takes a statement such as `{into}[i] = {name};`"))
        },
    )
}

pub fn store_in(session: &mut Session, id: NodeId, name: &str, into: &str) -> Result<()> {
    let store = receiver(session.program(), id, name, into)?.0.id();
    if let Some(outermost) = session.program().loops_around(store)?.last() {
        variable_localize::localize_all(session, outermost.id())?;
    }
    session.basic(Call::new(STEP.name).arg(store).named("var", name).named("into", into), |edit| {
        let (store, var) = receiver(edit, store, name, into)?;
        let (place, value) = (store.child(0), store.child(1));
        let refuse = |why: &str| {
            Diagnostic::refused(format!("`{var}` cannot be kept in `{into}`: {why}")).at(&store, "it is stored here")
        };
        let (block, last) = edit.block_around(store.id())?;
        let first = block
            .statements()
            .iter()
            .position(|term| matches!(term.kind(), Kind::Let(declared, _) if *declared == var));
        let first = first.filter(|_| block.statements()[last].is(&store));
        let first = first.ok_or_else(|| refuse("the assignment is not a statement of the block that declares it"))?;
        let is_plain_copy = value.as_read() == Some(&var);
        let last_use = block.statements().iter().rposition(|term| term.mentions(&var)).unwrap_or(last);
        if last_use > last && !is_plain_copy {
            return Err(refuse("it is used again afterwards"));
        }
        let statements = &block.statements()[first..=last_use];
        let (region, mut proof) = (edit.region_from(statements[0].id(), statements.len())?, edit.proof(store.id())?);
        if !place.ty().same_as(var.ty()) || place.ty().is_watched() || is_bit_field(place) {
            return Err(refuse("the cell has another type"));
        }
        if !region.variables().is_register(&var) {
            return Err(refuse("it is no plain local scalar"));
        }
        let declared_later = |used: &Var| statements.iter().any(|term| term.declared().contains(used));
        let is_fixed = optitrust_legality::headers::is_repeatable(&region, place, &mut proof);
        if place.free_vars().iter().any(declared_later) || !is_fixed {
            return Err(refuse("which cell receives it is not known where it is declared"));
        }
        edit.note_usage(&region);
        edit.prove(|edit| {
            if let Some(exit) = block.statements()[first..last].iter().find(|term| may_not_finish(&region, term)) {
                return Err(refuse("the assignment may not be reached").at(exit, "this may skip it"));
            }
            let is_later_write = |access: &&optitrust_analysis::Access| {
                access.mode.writes()
                    && access.term.as_var() == Some(&var)
                    && block.statements()[last + 1..].iter().any(|term| term.path_to(access.term.id()).is_some())
            };
            if let Some(write) = region.accesses().iter().find(is_later_write) {
                return Err(refuse("it changes afterwards").at(&write.term, "it changes here"));
            }
            let (own, others): (Vec<_>, Vec<_>) = region.accesses().iter().partition(|access| access.term.is(place));
            let own: Vec<_> = own
                .into_iter()
                .map(|access| optitrust_analysis::Access { mode: Mode::Update, ..access.clone() })
                .collect();
            edit.because(format!("nothing else uses that cell of `{into}` while `{var}` lives"));
            let found = region.forbid(&own, others, 0, &|_| Condition::TRUE, &mut proof);
            found.map_err(|found| found.refusal(&format!("store `{var}` there earlier")))
        })?;

        let moved = |term: &Term| term.rewrite(&mut |part| (part.as_var() == Some(&var)).then(|| place.duplicate()));
        let edited = statements.iter().filter_map(|statement| match statement.kind() {
            Kind::Let(declared, init) if *declared == var => {
                let assignment = Kind::Set { place: place.duplicate(), op: None, value: init.clone()? };
                Some(statement.with_kind(assignment).with_type(var.ty().unqualified()))
            }
            _ if statement.is(&store) && is_plain_copy => None,
            _ => Some(moved(statement)),
        });
        edit.splice_range(block.id(), first..last_use + 1, edited.collect())
    })
}
