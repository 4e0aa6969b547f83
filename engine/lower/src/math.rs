//! Calls of `math.h` in `simd` loops. gcc vectorises none that may set `errno`, which is outside the promise, and knows
//! the C library's vector versions only under `-ffast-math`.

use optitrust_ast::{Storage, Term, TypeKind, Var};
use optitrust_kernel::Program;

/// The functions that glibc has in vectors on x86-64, from each minor version. They err by up to 4 units in the last place.
const IN_VECTORS: [(u32, &str); 2] = [
    (22, "cos exp log pow sin"),
    (35, "acos asin atan atan2 cbrt cosh erf erfc exp2 expm1 hypot log10 log1p log2 sinh tan tanh"),
];
const BUILT_IN: &str = "__builtin_";

fn is_named(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest == "f")
}

fn first_version(name: &str) -> Option<u32> {
    IN_VECTORS.iter().find(|(_, stems)| stems.split(' ').any(|stem| is_named(name, stem))).map(|own| own.0)
}

/// Whether a `simd` loop may call a vector version of the function, which rounds otherwise.
pub fn has_vector_version(program: &Program, function: &Var) -> bool {
    program.options().relaxed && program.unit().is_library(function) && first_version(function.name()).is_some()
}

pub fn without_errno(function: &Term, program: &Program) -> Term {
    let mut built_in = |term: &Term| {
        let is_root = |var: &Var| program.unit().is_library(var) && is_named(var.name(), "sqrt");
        let var = term.as_var().filter(|var| is_root(var) || has_vector_version(program, var))?;
        Some(Term::var(&Var::new(&format!("{BUILT_IN}{var}"), var.ty().clone(), Storage::Function, None)))
    };
    function.rewrite(&mut |term| term.as_loop()?.mode.simd.then(|| term.rewrite(&mut built_in)))
}

/// Tells gcc that the built-in functions have no effect. The file's own calls of `sqrt` still set `errno`, which they
/// would not if clang were told.
pub fn declarations<'a>(functions: impl Iterator<Item = &'a Term>) -> Vec<String> {
    let made = functions.flat_map(Term::descendants).filter(|term| term.span().is_none()).filter_map(Term::as_var);
    let mut lines = std::collections::BTreeMap::<Option<u32>, std::collections::BTreeSet<String>>::new();
    for var in made {
        let (Some(name), TypeKind::Function(signature)) = (var.name().strip_prefix(BUILT_IN), var.ty().kind()) else {
            continue;
        };
        let version = first_version(name);
        if version.is_some() || is_named(name, "sqrt") {
            let ty = optitrust_c::show_type(&signature.result.kind().clone().into());
            let params = vec![&*ty; signature.params.len().max(1)].join(", ");
            let attributes = if version.is_some() { "const, __simd__(\"notinbranch\")" } else { "const" };
            lines.entry(version).or_default().insert(format!("__attribute__(({attributes})) {ty} {var}({params});"));
        }
    }
    let section = |(version, lines)| {
        let opening = match version {
            None => "#ifndef __clang__ /* A square root that sets no errno can be vectorised. */".into(),
            Some(minor) => format!(
                "#if !defined __clang__ && defined __x86_64__ && defined __GLIBC__ && __GLIBC_MINOR__ >= {minor} /* It has these in vectors. */"
            ),
        };
        [opening].into_iter().chain(lines).chain(["#endif".into()])
    };
    lines.into_iter().flat_map(section).collect()
}
