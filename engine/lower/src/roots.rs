//! Square roots in `simd` loops. gcc vectorises none that may set `errno`, which is outside the promise.

use optitrust_ast::{Storage, Term, Var};
use optitrust_kernel::Program;

/// Each function, the built-in one that stands for it, and their type.
const ROOTS: [(&str, &str, &str); 2] = [("sqrt", "__builtin_sqrt", "double"), ("sqrtf", "__builtin_sqrtf", "float")];

pub fn without_errno(function: &Term, program: &Program) -> Term {
    let mut built_in = |term: &Term| {
        let var = term.as_var().filter(|var| program.unit().is_library(var))?;
        let (_, name, _) = ROOTS.iter().find(|root| root.0 == var.name())?;
        Some(Term::var(&Var::new(name, var.ty().clone(), Storage::Function, None)))
    };
    function.rewrite(&mut |term| term.as_loop()?.mode.simd.then(|| term.rewrite(&mut built_in)))
}

/// Tells gcc that the built-in functions have no effect. The file's own calls of `sqrt` still set `errno`, which they
/// would not if clang were told.
pub fn declarations<'a>(functions: impl Iterator<Item = &'a Term>) -> Vec<String> {
    let made: Vec<&Var> =
        functions.flat_map(Term::descendants).filter(|term| term.span().is_none()).filter_map(Term::as_var).collect();
    let used = ROOTS.iter().filter(|root| made.iter().any(|var| var.name() == root.1));
    let lines: Vec<String> = used.map(|(_, name, ty)| format!("__attribute__((const)) {ty} {name}({ty});")).collect();
    if lines.is_empty() {
        return lines;
    }
    let opening = "#ifndef __clang__ /* A square root that sets no errno can be vectorised. */";
    [vec![opening.into()], lines, vec!["#endif".into()]].concat()
}
