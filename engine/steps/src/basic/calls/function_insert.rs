use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_ast::{Diagnostic, Kind, Result, Term};
use optitrust_kernel::Position;

pub const STEP: Step = Step {
    name: "Function.insert",
    params: &[Param::required("code", ParamType::Code), Param::TARGET],
    summary: "Adds functions, constants or types to the file, before or after one of its definitions. The text may have \
              comments and pragmas, and use the file's macros. Later steps treat it as the file's own code.",
    condition: "Its names are new, its functions and variables are `static`, and it uses only what is declared before \
                it. No pragma or attribute in it acts on other code, or without a call.",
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
        if block.id() != edit.root().id() {
            return Err(Diagnostic::unusable("the place is inside a function")
                .at(&edit.term(position.anchor())?, "the target")
                .help("target a definition, as in `[tBefore, cFunDef(\"f\")]`"));
        }
        let (unit, items) = edit.unit().with_items(edit.root(), gap, code, &edit.visible_from(position)?)?;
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
            if let Some((what, span)) = unit.active_part_of_insertion() {
                return Err(Diagnostic::refused(format!("with `{what}`, the code may have an effect without a call"))
                    .label(&span, "here"));
            }
            for item in &items {
                let Some(var) = item.as_function().map(|it| &it.var).or(item.declared().first()) else { continue };
                if is_called_by_compilers(var.name()) {
                    return Err(Diagnostic::refused(format!("the compiler may call `{var}` by itself"))
                        .at(item, "declared here")
                        .help("choose another name"));
                }
                if !unit.is_internal(var.name()) {
                    return Err(Diagnostic::refused(format!("`{var}` may replace one of another file or a library"))
                        .at(item, "declared here")
                        .help("make it `static`"));
                }
            }
            edit.because("the names are new, so nothing uses them");
            Ok(())
        })?;
        edit.extend(unit, block.with_statements([earlier, &items, later].concat()));
        Ok(())
    })
}

/// Compilers put calls of these for loops, initialisers, directives and other calls. Even a `static` one would get them.
fn is_called_by_compilers(name: &str) -> bool {
    const NAMES: &str = "memset memcpy mempcpy memmove memcmp memchr bcmp strlen strcpy stpcpy strchr calloc malloc \
        free puts putchar fputs fputc fwrite sincos sincosf sincosl exp10 exp10f exp10l";
    NAMES.split(' ').any(|known| known == name) || ["_", "omp_", "GOMP_"].iter().any(|start| name.starts_with(start))
}
