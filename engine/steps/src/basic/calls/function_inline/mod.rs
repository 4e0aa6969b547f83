mod arguments;
mod callee;
mod returns;

use crate::{Call, Example, Param, ParamType, Session, Step};
use arguments::Instance;
use optitrust_analysis::Variables;
use optitrust_ast::{Diagnostic, Kind, Name, NodeId, Result, Term, TypeKind, Var};
use optitrust_kernel::{
    Edit, Program,
    copying::{check_copyable, unbraced},
    effects::Effects,
};
use optitrust_legality::evaluation::{
    assigned, bring_to_front, discarded, is_assignable, refuse_unspecified_order, unsequenced, way_to,
};
use returns::{Delivery, as_expression, without_returns};

pub const STEP: Step = Step {
    name: "Function.inline",
    params: &[
        Param::TARGET,
        Param::optional("delete", ParamType::Bool, "False"),
        Param::optional("mark", ParamType::Text, "None"),
    ],
    summary: "Replaces a call by the function's body. An argument that cannot change meanwhile is written in place of \
        its parameter. The new statements have the marks `f`, `f#2` for the second call of `f` in the source of the \
        calling function, and `mark`. With `delete`, the definition goes too.",
    condition: "The function has a definition, a fixed number of arguments, no `goto`, no changing `static` variable \
        and no call of itself, and all that it names is declared before the caller. In a loop's header, its body must \
        be one expression.",
    example: Example {
        c: "\
static void scale(double *row, int n, double by) {
  for (int i = 0; i < n; i++) row[i] *= by;
}

void kernel(double *a) {
  scale(a, 64, 0.5);
}
",
        script: r#"Function.inline([cCall("scale")], delete=True)"#,
    },
    run: |session, args| {
        let (mark, mut callees) = (args.get::<Option<String>>("mark")?, vec![]);
        session.for_each(&args.target()?, |session, id| {
            callees.push(inline(session, id, mark.as_deref())?);
            Ok(())
        })?;
        if args.get("delete")? {
            crate::basic::scalars::instr_delete::delete_functions(session, &callees)
        } else {
            Ok(())
        }
    },
};

/// Returns the function that was called.
pub fn inline(session: &mut Session, id: NodeId, mark: Option<&str>) -> Result<Var> {
    session.basic(Call::new(STEP.name).arg(id).named("mark", mark), |edit| {
        let call = edit.term(id)?;
        let (function, definition) = callee::called(edit, &call)?;
        check_copyable(&definition)?;
        callee::check_inlinable(edit, &call, &definition)?;
        let arguments = &call.children()[1..];
        for (position, argument) in arguments.iter().enumerate() {
            refuse_unspecified_order(edit, argument, &arguments[position + 1..])?;
        }
        edit.because(format!("the body of `{function}` runs as before, on the same values"));

        let ordinal = format!("{function}#{}", ordinal(edit, &call, &function));
        let marks: Vec<Name> = [function.name(), &ordinal].into_iter().chain(mark).map(Name::from).collect();
        let mut instance = Instance::new(edit, &call, &definition)?;
        instance.body = with_call_in_axes(&instance.body, &[function.to_string(), ordinal.replace('#', "[") + "]"]);
        match expression(edit, &call, &instance)? {
            Some(value) => {
                let own = call.notes().clone();
                edit.replace(id, value.with_notes(|notes| *notes = own))?;
            }
            None => {
                bring_to_front(edit, id)?;
                inline_statements(edit, &call, instance, &marks)?;
            }
        }
        Ok(function)
    })
}

/// Lets sketches tell the loops of different calls apart, as `f.i` and `f[2].i`.
fn with_call_in_axes(term: &Term, calls: &[String]) -> Term {
    let new = term.map_children(|child| with_call_in_axes(child, calls)).with_loop(|header| {
        header.axes.extend(calls.iter().map(|call| Name::from(format!("{call}.{}", header.index.source_name()))));
    });
    if new.is(term) { new } else { new.spelled_as(term) }
}

/// The call as one expression, if its parts may be interleaved with the rest of the statement.
fn expression(program: &Program, call: &Term, instance: &Instance) -> Result<Option<Term>> {
    let way = way_to(program, call.id())?;
    let is_discarded = way.len() == 1;
    let value = as_expression(instance.body.statements(), call.ty()).filter(|_| !is_discarded);
    let Some(value) = value.filter(|_| instance.bindings.is_empty()) else { return Ok(None) };
    let variables = Variables::of(&program.function_around(call.id())?);
    let own = Effects::of(program, &variables, &value);
    let is_quiet = |other: &&Term| Effects::of(program, &variables, other).is_pure();
    Ok((own.is_pure() && (!own.reads_memory || unsequenced(&way).iter().all(is_quiet))).then_some(value))
}

fn inline_statements(edit: &mut Edit, call: &Term, instance: Instance, marks: &[Name]) -> Result<()> {
    let way = way_to(edit, call.id())?;
    refuse_unspecified_order(edit, call, &unsequenced(&way))?;
    let (statement, Instance { bindings, body }) = (&way[0], instance);
    let with_value = |value: Term| statement.rewrite(&mut |part| (part.id() == call.id()).then(|| value.clone()));
    let caller = edit.function_around(call.id())?;
    let returns_as_caller = caller.as_function().is_some_and(
        |caller| matches!(caller.var.ty().kind(), TypeKind::Function(signature) if signature.result.same_as(call.ty())),
    );
    let is_discarded = way.len() == 1 || way.len() == 2 && matches!(statement.kind(), Kind::Cast(_));
    let is_whole_value = way.len() == 2
        && match statement.kind() {
            Kind::Set { place, .. } => place.as_var().is_some(),
            kind => matches!(kind, Kind::Let(..) | Kind::Return(_)),
        };

    let flag = edit.fresh_name("done", call.id());
    let inlined = |statements: Vec<Term>| unbraced(&body.with_statements([bindings.clone(), statements].concat()));
    let (before, after) = match returns::only_result(&body) {
        _ if is_discarded || call.ty().is_void() => {
            let rest = (!is_discarded).then(|| with_value(Term::int(0).cast(call.ty())));
            (inlined(without_returns(&body, &Delivery { deliver: &discarded, flag: &flag }).0), rest)
        }
        _ if is_whole_value
            && returns_as_caller
            && matches!(statement.kind(), Kind::Return(_))
            && returns::always_returns(body.statements()) =>
        {
            (inlined(body.statements().to_vec()), None)
        }
        Some((others, last, value))
            if Effects::of(edit, &Variables::of(&caller), value).is_pure()
                && (is_whole_value
                    || unsequenced(&way)
                        .iter()
                        .all(|other| Effects::of(edit, &Variables::of(&caller), other).is_pure()))
                && inlined(others.to_vec()).iter().all(|new| new.id() != body.id()) =>
        {
            let notes = last.notes();
            let rest = with_value(assigned(value, call.ty())).with_notes(|own| {
                own.before.extend(notes.before.iter().cloned());
                own.after.splice(0..0, notes.after.iter().chain(&body.notes().after).cloned());
            });
            ([&bindings, others].concat(), Some(rest))
        }
        _ => {
            let result = Var::local(&edit.fresh_name("result", call.id()), call.ty().clone());
            let deliver = |value: &Term| vec![Term::var(&result).set(value.clone())];
            let (statements, is_flagged) = without_returns(&body, &Delivery { deliver: &deliver, flag: &flag });
            // The compiler cannot tell that some path assigns it.
            let zero =
                (is_flagged || !returns::always_returns(body.statements())).then(|| match call.ty().as_record() {
                    Some(_) => Term::new(Kind::Aggregate(vec![]), call.ty().clone()),
                    None => Term::int(0),
                });
            if !is_assignable(call.ty()) {
                return Err(Diagnostic::refused("the result has a `const` field, so no variable can receive it")
                    .at(call, "here"));
            }
            ([vec![Term::declare(&result, zero)], inlined(statements)].concat(), Some(with_value(Term::read(&result))))
        }
    };
    let marked = before.iter().map(|new| new.with_notes(|notes| notes.marks.extend_from_slice(marks)));
    let mut new: Vec<Term> = marked.chain(after).collect();
    // The comment above the call goes above all that it became.
    if let [first, .., last] = &mut new[..] {
        let heading = &statement.notes().before;
        *last = last.with_notes(|notes| notes.before.retain(|comment| !heading.contains(comment)));
        *first = first.with_notes(|notes| drop(notes.before.splice(0..0, heading.iter().cloned())));
    }
    let new = apart_from_later_names(edit, statement, Term::seq(new))?;
    edit.splice(statement.id(), new.statements().to_vec())
}

/// Renames the new variables that the caller's block goes on to declare, so that the caller's keep their names.
fn apart_from_later_names(program: &Program, statement: &Term, mut new: Term) -> Result<Term> {
    let (block, position) = program.block_around(statement.id())?;
    let declared = |statements: &[Term]| -> Vec<Var> {
        statements
            .iter()
            .filter(|term| matches!(term.kind(), Kind::Let(..)))
            .flat_map(Term::declared)
            .cloned()
            .collect()
    };
    let own = declared(&block.statements()[position..]);
    for var in declared(new.statements()) {
        let is_namesake = |other: &Var| other.name() == var.name();
        if own.iter().any(is_namesake) && !own.iter().any(|other| is_namesake(other) && other.span() == var.span()) {
            new = new.rename(&var, &var.renamed(&program.fresh_name(var.name(), statement.id())));
        }
    }
    Ok(new)
}

/// Which call of `function` this is in the source of the function that it was written in, from 1.
fn ordinal(program: &Program, call: &Term, function: &Var) -> usize {
    let Some(span) = call.span() else { return 1 };
    let calls_in = |item: &Term| -> Vec<_> {
        let calls = item
            .descendants()
            .filter(|part| matches!(part.kind(), Kind::Call(callee, _) if callee.as_var() == Some(function)));
        calls.map(|call| call.span().cloned()).collect()
    };
    let mut items = program.unit().root.statements().iter();
    items.find_map(|item| calls_in(item).iter().position(|other| other.as_ref() == Some(span))).map_or(1, |at| at + 1)
}
