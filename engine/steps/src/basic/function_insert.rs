use crate::{Call, Example, Param, ParamType, Position, Session, Step};
use optitrust_ast::{Diagnostic, Kind, Result, Term, words};
use std::sync::Arc;

/// Attributes by which a definition takes effect without being called, or under another name.
const ACTIVE: [&str; 9] =
    ["constructor", "destructor", "section", "alias", "ifunc", "weakref", "asm", "__asm", "__asm__"];

pub const STEP: Step = Step {
    name: "Function.insert",
    params: &[Param::required("code", ParamType::Code), Param::TARGET],
    summary: "Adds functions, constants or types to the file, before or after one of its definitions. The text may have \
              comments and pragmas, and use the file's macros. Later steps treat it as the file's own code.",
    condition: "Its names are new, and it uses only what is declared before it.",
    example: Example {
        c: "\
void kernel(int n, float *out) {
  float a[8][5];
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 5; j++) a[i][j] = i * n - j;
  for (int i = 0; i < 8; i++) out[i] = a[i][i % 5];
}
",
        script: r#"Function.insert("static int by_column(int i, int j) { return j * 8 + i; }", [tBefore, cFunDef("kernel")])
Matrix.biject("by_column", [cVarDef("a")])"#,
    },
    run: |session, args| {
        let code = args.code_text("code", session.program())?;
        session.for_each_position(&args.target()?, |session, position| insert(session, position, &code))
    },
};

pub fn insert(session: &mut Session, position: Position, code: &str) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(code).arg(position), |edit| {
        let (block, gap) = edit.gap(position)?;
        if block.id() != edit.root.id() {
            return Err(Diagnostic::unusable("the place is inside a function")
                .at(&edit.term(position.anchor())?, "the target")
                .help("target a definition, as in `[tBefore, cFunDef(\"f\")]`"));
        }
        let (unit, items) = edit.unit.with_items(&edit.root, gap, code, &edit.visible_from(position)?)?;
        if items.is_empty() {
            return Err(Diagnostic::unusable("the text defines nothing"));
        }
        let defines = |item: &Term, name: &str| {
            item.as_function().is_some_and(|function| function.var.name() == name)
                || matches!(item.kind(), Kind::Let(var, _) if var.name() == name)
        };
        let (earlier, later) = block.statements().split_at(gap);
        for (item, var) in items.iter().flat_map(|item| item.free_vars().into_iter().map(move |var| (item, var))) {
            let declaration = later.iter().find(|other| defines(other, var.name()));
            if let Some(declaration) = declaration.filter(|_| !earlier.iter().any(|other| defines(other, var.name()))) {
                return Err(Diagnostic::refused(format!("the new code uses `{var}` before it is declared"))
                    .at(item, "used in this")
                    .at(declaration, "declared here")
                    .help("insert the code further down"));
            }
        }
        edit.prove(|edit| {
            let is_active = |word: &&str| ACTIVE.contains(word) || ACTIVE.contains(&word.trim_matches('_'));
            for item in &items {
                let end = item.as_function().and_then(|function| function.body.span()).map(|body| body.start);
                let heading = item.span().map(|span| &span.file.bytes[span.start..end.unwrap_or(span.end)]);
                if let Some(word) = words(&String::from_utf8_lossy(heading.unwrap_or_default())).find(is_active) {
                    return Err(Diagnostic::refused(format!("with `{word}`, the code has an effect without a call"))
                        .at(item, "declared here"));
                }
            }
            edit.because("the names are new, so nothing uses them");
            Ok(())
        })?;
        edit.unit = Arc::new(unit);
        edit.root = block.with_statements([earlier, &items, later].concat());
        Ok(())
    })
}
