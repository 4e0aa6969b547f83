use crate::{
    Args, Call, Example, Param, ParamType, Session, Step,
    layout::{library_call, spells},
};
use optitrust_ast::{BinOp, Diagnostic, IntType, Kind, NodeId, Result, Storage, Term};
use optitrust_kernel::checks::new_types::BUFFER_ALIGNMENT;
use optitrust_legality::declared::Declared;

const PARAMS: &[Param] = &[Param::required("vec_align", ParamType::Code), Param::TARGET];
/// A page.
const MOST_BYTES: u32 = 4096;
/// What `malloc` gives already.
const MALLOC_BYTES: u32 = 16;

pub const DEF: Step = Step {
    name: "Align.def",
    params: PARAMS,
    summary: "Aligns a declared variable or array to `vec_align` bytes, a power of two. A larger alignment is kept.",
    condition: "The variable is local or `static`, and no code asks for its alignment. It is no pointer, whose cells are \
        for `Align.alloc`. The buffer of another step has 64 bytes, and cannot get more.",
    example: Example {
        c: "\
void kernel(const float *a, float *b) {
  float reversed[16];
  for (int i = 0; i < 16; i++) reversed[15 - i] = a[i];
  for (int i = 0; i < 16; i++) b[i] += reversed[i];
}
",
        script: r#"Align.def(64, [cVarDef("reversed")])"#,
    },
    run: |session, args| for_each(session, args, align_declaration),
};

pub const ALLOC: Step = Step {
    name: "Align.alloc",
    params: PARAMS,
    summary: "Turns each `malloc` in the target into an `aligned_alloc` for `vec_align` bytes, a power of two, with the \
        size rounded up as C11 asks. A size that is too large stays so.",
    condition: "The file has the `aligned_alloc` of C11, and computing the size has no effect.",
    example: Example {
        c: "\
#include <stdlib.h>

void kernel(float *a) {
  float *reversed = malloc(100 * sizeof(float));
  if (!reversed) abort();
  for (int i = 0; i < 100; i++) reversed[99 - i] = a[i];
  for (int i = 0; i < 100; i++) a[i] += reversed[i];
  free(reversed);
}
",
        script: r#"Align.alloc(64, [cVarDef("reversed")])"#,
    },
    run: |session, args| for_each(session, args, align_allocations),
};

fn for_each(session: &mut Session, args: &Args, step: fn(&mut Session, NodeId, u32) -> Result<()>) -> Result<()> {
    session.for_each(&args.target()?, |session, id| {
        let given =
            args.code("vec_align", session.program(), id)?.constant_value().and_then(|it| u32::try_from(it).ok());
        let bytes = given.filter(|bytes| bytes.is_power_of_two() && *bytes <= MOST_BYTES).ok_or_else(|| {
            Diagnostic::unusable(format!("`vec_align` must be a constant power of two, up to {MOST_BYTES}"))
        })?;
        step(session, id, bytes)
    })
}

fn align_declaration(session: &mut Session, id: NodeId, bytes: u32) -> Result<()> {
    session.basic(Call::new(DEF.name).arg(i128::from(bytes)).arg(id), |edit| {
        let declared = Declared::at(edit, id)?;
        let Declared { var, scope, .. } = &declared;
        if var.ty().is_pointer() {
            return Err(declared.refusal("is a pointer").help("`Align.alloc` aligns the cells that it is allocated"));
        }
        let is_buffer = var.storage() == Storage::Scratch;
        if bytes <= var.ty().most_alignment() || is_buffer && bytes <= BUFFER_ALIGNMENT {
            edit.because(format!("`{var}` has that alignment already"));
            return Ok(());
        }
        if is_buffer {
            return Err(declared.refusal(&format!("is a buffer, which is aligned to {BUFFER_ALIGNMENT} bytes")));
        }
        let asks = |part: &&Term| {
            ["_Alignof", "alignof", "__alignof", "__alignof__"].iter().any(|word| spells(part, word))
                && spells(part, var.name())
        };
        if let Some(user) = scope.descendants().filter(|part| part.children().is_empty()).find(asks) {
            return Err(declared.refusal("would show its new alignment").at(user, "this asks for it"));
        }
        edit.because("only the address of the variable changes");

        let mut ty = var.ty().clone();
        ty.qualifiers.alignment.raised_to = Some(bytes);
        edit.replace(scope.id(), scope.rename(var, &var.derive(var.name(), ty, var.storage())))?;
        let declaration = edit.term(id)?;
        edit.replace(id, declaration.with_kind(declaration.kind().clone()))
    })
}

fn align_allocations(session: &mut Session, id: NodeId, bytes: u32) -> Result<()> {
    session.basic(Call::new(ALLOC.name).arg(i128::from(bytes)).arg(id), |edit| {
        let target = edit.term(id)?;
        let is_malloc = |part: &&Term| {
            matches!(part.kind(), Kind::Call(..)) && matches!(library_call(part, edit), Some(("malloc", [_])))
        };
        let calls = Vec::from_iter(target.descendants().filter(is_malloc));
        if calls.is_empty() {
            return Err(Diagnostic::refused("the target has no call of `malloc`")
                .at(&target, "it matches this")
                .help("C has no aligned `calloc` or `realloc`; `Align.def` aligns a declared array"));
        }
        let function = edit.unit().global("aligned_alloc").filter(|it| edit.unit().is_library(it)).cloned();
        let function = function.ok_or_else(|| {
            Diagnostic::refused("no system header declares `aligned_alloc`")
                .help("include `stdlib.h`, and compile as C11 or later")
        })?;
        edit.because("the block is as long as before or longer, and `free` takes it as before");

        let bytes = i128::from(bytes.max(MALLOC_BYTES));
        for call in calls {
            let size = call.child(1);
            if !edit.is_pure(size) {
                return Err(Diagnostic::refused("the size has an effect, and would be computed more than once")
                    .at(size, "here")
                    .help("compute it into a variable first"));
            }
            let arguments = vec![Term::int(bytes), rounded_up(size, bytes)];
            edit.replace(call.id(), call.with_kind(Kind::Call(Term::var(&function), arguments)))?;
        }
        Ok(())
    })
}

/// A size that no allocation can have is rounded down instead, since it might wrap round to a small one.
fn rounded_up(size: &Term, unit: i128) -> Term {
    let size = || size.duplicate().converted(&IntType::UNSIGNED_LONG.into());
    let (largest, raised) = (IntType::LONG.max(), Term::binary(BinOp::Add, size(), Term::int(unit - 1)));
    let raised = match size().constant_value() {
        Some(bytes) if bytes % unit == 0 => return size(),
        Some(bytes) if bytes < largest => raised,
        _ => Term::conditional(Term::binary(BinOp::Lt, size(), Term::long(largest)), raised, size()),
    };
    Term::binary(BinOp::Mul, Term::binary(BinOp::Div, raised, Term::int(unit)), Term::int(unit))
}
