use crate::{Args, Example, Param, ParamType, Step, basic::scalars::instr_insert::insert};
use optitrust_ast::{Diagnostic, Kind, Result};
use optitrust_kernel::{Position, Program};

pub const STEP: Step = Step {
    name: "Variable.insert",
    params: &[
        Param::required("name", ParamType::Text),
        Param::TARGET,
        Param::optional("value", ParamType::Code, "None"),
        Param::optional("typ", ParamType::Text, "None"),
        Param::optional("const", ParamType::Bool, "True"),
    ],
    summary: "Declares a number, pointer or structure at a place. It has the type `typ`, or else that of `value`. Without a \
        value it is not `const`.",
    condition: "That of `Instr.insert`.",
    example: Example {
        c: "\
void kernel(int n, double x, double *a) {
  for (int i = 0; i < n; i++) a[i] += x * x;
}
",
        script: r#"Variable.insert("square", [tBefore, cFor("i")], value="x * x")
Variable.fold([cVarDef("square")])"#,
    },
    run: |session, args| {
        session.for_each_position(&args.target()?, |session, position| {
            let code = declaration(session.program(), position, args)?;
            insert(session, position, &code)
        })
    },
};

/// Each argument is read by itself first, so that the text is one declaration whatever they hold.
fn declaration(program: &Program, position: Position, args: &Args) -> Result<String> {
    let name = program.choose_name(&args.get::<String>("name")?, position.anchor())?;
    let text = args.optional_code_text("value", program)?;
    let value = text
        .as_ref()
        .map(|text| program.parse_from(text, position).map_err(|error| error.context("in `value`")))
        .transpose()?;
    if value.as_ref().is_some_and(|value| {
        value.ty().is_void() || matches!(value.kind(), Kind::Binary(optitrust_ast::BinOp::Comma, ..))
    }) {
        return Err(Diagnostic::unusable("`value` must be one expression"));
    }
    let ty = match (args.get::<Option<String>>("typ")?, &value) {
        (Some(ty), _) => program
            .unit()
            .parse_type(&ty, &program.visible_from(position)?)
            .map_err(|error| error.context("in `typ`"))?,
        (None, Some(value)) => value.ty().decayed(),
        (None, None) => return Err(Diagnostic::unusable("give `value`, `typ` or both")),
    };
    let ty = if args.get::<bool>("const")? && value.is_some() { ty.constant() } else { ty };
    if ty.is_unknown() {
        return Err(Diagnostic::refused("the type of `value` is not known").help("give `typ`"));
    }
    let spelled = optitrust_c::show_type(&ty);
    if ty.is_void() || spelled.contains(['[', '(']) {
        return Err(Diagnostic::unusable(format!("`{spelled}` is no plain type"))
            .help("write the declaration for `Instr.insert`"));
    }
    Ok(format!("{spelled} {name}{};", text.map(|text| format!(" = {text}")).unwrap_or_default()))
}
