//! Between a variable and its initialiser, in either direction. The declaration stays.

use super::variable_inline::{check_steady, declaration, require_unassigned, scope_of};
use crate::{Args, Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{Edit, Program};
use optitrust_legality::evaluation::{assigned, is_bit_field};

const PARAMS: &[Param] = &[Param::TARGET, Param::optional("at", ParamType::Target, "None")];

pub const FOLD: Step = Step {
    name: "Variable.fold",
    params: PARAMS,
    summary: "Puts a variable for each later occurrence of its initialiser, or for those within `at`.",
    condition: "The variable is a local number or pointer of the initialiser's type. It is never assigned, and its address \
        is not taken. The initialiser has no effect, and nothing changes what it reads before an occurrence.",
    example: Example {
        c: "\
void kernel(int n, double x, double *a) {
  const double square = x * x;
  for (int i = 0; i < n; i++) a[i] = a[i] * square + x * x;
}
",
        script: r#"Variable.fold([cVarDef("square")])"#,
    },
    run: |session, args| for_each(session, args, fold),
};

pub const UNFOLD: Step = Step {
    name: "Variable.unfold",
    params: PARAMS,
    summary: "Puts a variable's initialiser for each of its uses, or for those within `at`. Unlike `Variable.inline`, it \
        keeps the declaration for later steps.",
    condition: "The variable is a local number or pointer. It is never assigned, and its address is not taken. The \
        initialiser has no effect, and nothing changes what it reads before such a use.",
    example: Example {
        c: "\
void kernel(double *a) {
  const double x = a[0] + 1;
  a[1] = 2 * x;
  a[0] = x * x;
}
",
        script: r#"Variable.unfold([cVarDef("x")], at=[sInstr("a[1] = 2 * x")])"#,
    },
    run: |session, args| for_each(session, args, unfold),
};

fn for_each(
    session: &mut Session,
    args: &Args,
    step: fn(&mut Session, NodeId, Option<Target>) -> Result<()>,
) -> Result<()> {
    session.for_each(&args.target()?, |session, id| step(session, id, args.get("at")?))
}

pub fn fold(session: &mut Session, id: NodeId, at: Option<Target>) -> Result<()> {
    session.basic(Call::new(FOLD.name).arg(id).named("at", at.clone()), |edit| {
        let named = Named::at(edit, id)?;
        let pointees =
            |ty: &Type| Vec::from_iter(std::iter::successors(ty.element(), |ty| ty.element()).map(|ty| ty.qualifiers));
        let (ty, init) = (named.var.ty(), &named.init);
        if !init.is_value_of(ty) || pointees(ty) != pointees(init.ty()) || is_bit_field(init) {
            return Err(named.refusal("has another type than its initialiser"));
        }
        let is_occurrence = |part: &Term| !part.is_place() && part.same_as(&named.init);
        named.replace(edit, at.as_ref(), &is_occurrence, &Term::read(&named.var), "occurrence of its initialiser")
    })
}

pub fn unfold(session: &mut Session, id: NodeId, at: Option<Target>) -> Result<()> {
    session.basic(Call::new(UNFOLD.name).arg(id).named("at", at.clone()), |edit| {
        let named = Named::at(edit, id)?;
        let is_use = |part: &Term| part.as_read() == Some(&named.var);
        named.replace(edit, at.as_ref(), &is_use, &assigned(&named.init, named.var.ty()), "use")
    })
}

/// A local variable that keeps its first value.
struct Named {
    statement: Term,
    var: Var,
    init: Term,
    scope: Vec<Term>,
}

impl Named {
    fn at(program: &Program, id: NodeId) -> Result<Self> {
        let (statement, var, init) = declaration(program, id)?;
        let refuse = |why: &str| Diagnostic::refused(format!("`{var}` {why}")).at(&statement, "declared here");
        let init = init
            .filter(|init| !matches!(init.kind(), Kind::Aggregate(_)))
            .ok_or_else(|| refuse("has no plain initialiser"))?;
        if !var.is_automatic() || !var.ty().is_arithmetic() && !var.ty().is_pointer() {
            return Err(refuse("is no local number or pointer"));
        }
        if var.ty().qualifiers.restrict || init.descendants().any(|part| part.string_literal().is_some()) {
            return Err(refuse("is `restrict` or points to a string, so no other pointer can stand for it"));
        }
        require_unassigned(&program.function_around(id)?, &statement, &var)?;
        Ok(Self { scope: scope_of(program, id)?, statement, var, init })
    }

    fn refusal(&self, why: &str) -> Diagnostic {
        Diagnostic::refused(format!("`{}` {why}", self.var)).at(&self.statement, "declared here")
    }

    /// Puts `new` for the chosen parts of the scope, where the variable and its initialiser have one value.
    fn replace(
        &self,
        edit: &mut Edit,
        at: Option<&Target>,
        is_chosen: &dyn Fn(&Term) -> bool,
        new: &Term,
        what: &str,
    ) -> Result<()> {
        let places = at.map(|at| at.resolve(edit)).transpose()?;
        let mut chosen = vec![];
        self.scope.iter().for_each(|statement| collect(statement, places.as_deref(), is_chosen, &mut chosen));
        let holds_one = |statement: &Term| chosen.iter().any(|id| statement.path_to(*id).is_some());
        let Some(last) = self.scope.iter().rposition(holds_one) else {
            return Err(self.refusal(&format!("has no {what} {}", if at.is_some() { "at `at`" } else { "after it" })));
        };
        edit.prove(|edit| check_steady(edit, &self.statement, &self.var, &self.scope[..=last], &chosen))?;

        let (block, _) = edit.block_around(self.statement.id())?;
        edit.replace(block.id(), block.rewrite(&mut |part| chosen.contains(&part.id()).then(|| new.duplicate())))
    }
}

/// The outermost chosen parts that lie within one of the `places`, if there are any.
fn collect(term: &Term, places: Option<&[NodeId]>, is_chosen: &dyn Fn(&Term) -> bool, found: &mut Vec<NodeId>) {
    // A target that names a variable or a cell means its value.
    let id = if let Kind::Get(place) = term.kind() { place.id() } else { term.id() };
    let places = places.filter(|places| !places.contains(&term.id()) && !places.contains(&id));
    match term.kind() {
        // Its initialiser must stay a constant expression.
        Kind::Let(var, _) if !var.is_automatic() => {}
        _ if places.is_none() && is_chosen(term) => found.push(term.id()),
        // A constant step is what makes the loop a plain count.
        Kind::For(header) => [&header.start, &header.stop, &header.body]
            .into_iter()
            .for_each(|part| collect(part, places, is_chosen, found)),
        _ => term.children().into_iter().for_each(|part| collect(part, places, is_chosen, found)),
    }
}
