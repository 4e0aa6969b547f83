use super::rewrite_equiv_at::prove_equal;
use crate::{
    Call, Example, Param, ParamType, Session, Step,
    matching::{are_alike, function_at},
};
use optitrust_ast::{Diagnostic, IntType, Kind, NodeId, Result, Storage, Term};
use optitrust_kernel::{Program, copying::check_copyable};
use optitrust_legality::evaluation::assigned;

pub const EXPRESSION: Step = Step {
    name: "Expr.replace",
    params: &[Param::required("expr", ParamType::Code), Param::TARGET],
    summary: "Puts another expression in place of the target, converted to its type.",
    condition: "The arithmetic rules prove the two equal where they stand, neither has a side effect, and the new one \
        cannot overflow or trap where the old does not.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] += a[i % 8];
}
",
        script: r#"Expr.replace("i & 7", [sExpr("i % 8")])"#,
    },
    run: |session, args| {
        let (text, mut own_rules) = (args.code_text("expr", session.program())?, vec![]);
        session
            .for_each(&args.target()?, |session, id| replace(session, id, &text).map(|used| own_rules.extend(used)))?;
        own_rules.sort();
        own_rules.dedup();
        if own_rules.is_empty() { Ok(()) } else { session.rely_on_rules(&own_rules) }
    },
};

pub const FUNCTION: Step = Step {
    name: "Expr.replace_fun",
    params: &[Param::required("name", ParamType::Text), Param::TARGET],
    summary: "Makes the targeted call go to the function `name`, with the same arguments.",
    condition: "The two functions have one type. They are the same code but for the names of their variables, with \
        the same attributes and no changing `static` variable. The new one is `static` if it is `inline`.",
    example: Example {
        c: "\
static double square(double x) { return x * x; }
double area(double side) { return side * side; }

void kernel(double *a) {
  a[0] = area(a[1]) + square(a[2]);
}
",
        script: r#"Expr.replace_fun("square", [cCall("area")])"#,
    },
    run: |session, args| {
        let name: String = args.get("name")?;
        session.for_each(&args.target()?, |session, id| replace_function(session, id, &name))
    },
};

/// Returns the user's rules that the proof needed.
fn replace(session: &mut Session, id: NodeId, text: &str) -> Result<Vec<String>> {
    session.basic(Call::new(EXPRESSION.name).arg(text).arg(id), |edit| {
        // A target that names a variable or a cell means its value, if that is read.
        let parent = edit.parent(id)?;
        let old = if matches!(parent.kind(), Kind::Get(_)) { parent } else { edit.term(id)? };
        edit.function_around(id)?;
        if old.ty().is_void() || edit.statement_around(id)?.is(&old) {
            return Err(Diagnostic::unusable("the target is a statement, not an expression")
                .at(&old, "it matches this")
                .help("go to a part of it, as with `dRHS`"));
        }
        let new = fitted(edit.parse_at(text, old.id())?, &old).ok_or_else(|| {
            let ty = optitrust_c::show_type(old.ty());
            let what = if old.is_place() { "cell" } else { "value" };
            Diagnostic::refused(format!("`{text}` is not a {what} of type `{ty}`")).at(&old, "it would replace this")
        })?;
        let proved = edit.prove(|edit| {
            let (rules, mut used, parts) = (edit.options().rules.clone(), vec![], differences(&old, &new));
            for (old, new) in &parts {
                used.extend(prove_equal(edit, old, new, &rules).map_err(|error| {
                    error.help("if they are equal for a reason that the rules lack, give it with `trust=`")
                })?);
            }
            Ok((with_old_types(&new, &parts), used))
        })?;

        let (new, own_rules) = proved.unwrap_or((new, vec![]));
        edit.replace(old.id(), new.with_notes(|notes| *notes = old.notes().clone()))?;
        Ok(own_rules)
    })
}

/// The new expression with the type of the old one, and a place if that is one.
fn fitted(new: Term, old: &Term) -> Option<Term> {
    match new.kind() {
        Kind::Get(place) if old.is_place() => Some(place.clone()).filter(|place| place.ty().same_as(old.ty())),
        _ if old.is_place() => Some(new).filter(|new| new.is_place() && new.ty().same_as(old.ty())),
        _ if new.ty().is_arithmetic() && old.ty().is_arithmetic() => Some(assigned(&new, old.ty())),
        _ => Some(new).filter(|new| new.ty().decayed().same_as(old.ty())),
    }
}

/// The parts that must be equal for the two to be: cells and calls are compared by their subscripts and arguments.
fn differences<'a>(old: &'a Term, new: &'a Term) -> Vec<(&'a Term, &'a Term)> {
    let is_operation =
        matches!(old.kind(), Kind::Binary(..) | Kind::Unary(..) | Kind::Cast(_)) && old.ty().is_arithmetic();
    let is_variable = old.as_read().is_some() || new.as_read().is_some();
    match () {
        () if old.same_as(new) => vec![],
        () if !is_operation
            && !is_variable
            && crate::pattern::same_head(old, new)
            && old.children().into_iter().zip(new.children()).all(is_comparable) =>
        {
            old.children().into_iter().zip(new.children()).flat_map(|(old, new)| differences(old, new)).collect()
        }
        () => vec![(old, new)],
    }
}

fn is_comparable((old, new): (&Term, &Term)) -> bool {
    match old.ty().as_int().zip(new.ty().as_int()) {
        Some((ours, theirs)) => ours.signed && theirs.signed || fits(new, ours),
        None => !old.ty().is_arithmetic() || old.ty().same_as(new.ty()),
    }
}

fn fits(term: &Term, int: IntType) -> bool {
    term.constant_value().map_or(term.ty().as_int().is_some_and(|own| int.contains(own)), |value| int.holds(value))
}

/// A new part is proved equal to the old one after conversion to its type. Only a subscript that fits can do without.
fn with_old_types(new: &Term, differences: &[(&Term, &Term)]) -> Term {
    new.map_children(|part| match differences.iter().find(|(_, own)| own.is(part)).map(|(old, _)| old.ty()) {
        None => with_old_types(part, differences),
        Some(ty) if ty.as_int().is_none_or(|int| matches!(new.kind(), Kind::Index(..)) && fits(part, int)) => {
            part.clone()
        }
        Some(ty) => assigned(part, &ty.unqualified()),
    })
}

fn replace_function(session: &mut Session, id: NodeId, name: &str) -> Result<()> {
    session.basic(Call::new(FUNCTION.name).arg(name).arg(id), |edit| {
        let call = edit.term(id)?;
        let Kind::Call(callee, arguments) = call.kind() else {
            return Err(Diagnostic::unusable("the target is not a call").at(&call, "it matches this"));
        };
        let new = edit.parse_at(name, id)?;
        let is_function = |term: &Term| term.as_var().is_some_and(|var| var.storage() == Storage::Function);
        if !is_function(&new) {
            return Err(Diagnostic::unusable(format!("`{name}` is not a function")));
        }
        let old = optitrust_c::show(callee);
        if !new.ty().decayed().same_as(&callee.ty().decayed()) {
            return Err(
                Diagnostic::refused(format!("`{name}` and `{old}` have different types")).at(&call, "called here")
            );
        }
        if edit.unit().attributes_of(name).contains("inline") && !edit.unit().is_internal(name) {
            return Err(Diagnostic::refused(format!(
                "`{name}` is `inline`, so the linker may find no definition of it"
            ))
            .at(&call, "it would be called here")
            .help("make it `static inline`"));
        }
        edit.prove(|edit| {
            require_same_attributes(edit, &old, name).map_err(|error| error.at(&call, "called here"))?;
            let definitions =
                function_at(edit, &old, id).ok().filter(|_| is_function(callee)).zip(function_at(edit, name, id).ok());
            let ((definition, _), _) =
                definitions.filter(|((_, one), (_, other))| are_alike(one, other)).ok_or_else(|| {
                    Diagnostic::refused(format!("`{name}` is not known to do what `{old}` does"))
                        .at(&call, "called here")
                        .help("give `trust=` with the reason why they agree")
                })?;
            edit.because(format!("`{name}` and `{old}` are the same code"));
            check_copyable(&definition)
        })?;

        edit.forget_settings();
        edit.replace(id, call.with_kind(Kind::Call(new, arguments.clone())))
    })
}

/// Attributes such as `noreturn` and `const` are promises, and others change how the code is compiled or linked.
fn require_same_attributes(program: &Program, old: &str, new: &str) -> Result<()> {
    const HINTS: [&str; 7] = ["inline", "always_inline", "noinline", "unused", "used", "hot", "cold"];
    let [ours, theirs] = [old, new].map(|name| program.unit().attributes_of(name));
    let weak = ours.get("weak").into_iter();
    ours.symmetric_difference(&theirs).chain(weak).find(|word| !HINTS.contains(word)).map_or(Ok(()), |word| {
        Err(Diagnostic::refused(format!("with the attribute `{word}`, `{new}` may not do what `{old}` does"))
            .help("give `trust=` with the reason why they agree"))
    })
}
