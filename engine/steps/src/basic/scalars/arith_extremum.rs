use crate::{Call, Example, Param, Session, Step};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::Program;

pub const STEP: Step = Step {
    name: "Arith.extremum",
    params: &[Param::TARGET],
    summary: "Writes `m = fmax(m, x)` as `m = x > m ? x : m`, and `fmin` likewise. The loop round it then counts as a reduction.",
    condition: "`--fp relaxed`, since a NaN that `m` starts with now stays. `x` has no effect, and has the type of `m`.",
    example: Example {
        c: "\
#include <math.h>
float kernel(int n, const float *a) {
  float peak = 0;
  for (int i = 0; i < n; i++) peak = fmaxf(peak, a[i]);
  return peak;
}
",
        script: r#"options(fp="relaxed")
Arith.extremum([cWriteVar("peak")])
Omp.simd([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, to_comparison),
};

/// The comparison by which the new value wins, and that value, if the statement keeps a running `fmin` or `fmax`.
pub fn running_extremum<'t>(program: &Program, term: &'t Term) -> Option<(BinOp, &'t Term)> {
    let Kind::Set { place, op: None, value } = term.kind() else { return None };
    let Kind::Call(callee, arguments) = value.kind() else { return None };
    let comparison = match callee.as_var().filter(|function| program.is_pure_function(function))?.name() {
        "fmin" | "fminf" => BinOp::Lt,
        "fmax" | "fmaxf" => BinOp::Gt,
        _ => return None,
    };
    let old = arguments.iter().position(|own| own.as_read().is_some_and(|var| place.as_var() == Some(var)))?;
    Some((comparison, arguments.get(1 - old)?))
}

pub fn to_comparison(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let term = edit.term(id)?;
        let (comparison, new) = running_extremum(edit, &term).ok_or_else(|| {
            Diagnostic::unusable("the target is not of the form `m = fmax(m, x)`").at(&term, "it matches this")
        })?;
        let place = term.child(0);
        if !new.ty().same_as(place.ty())
            || !term.child(1).ty().same_as(place.ty())
            || !edit.is_pure(new)
            || place.ty().is_watched()
        {
            return Err(Diagnostic::refused("the value has an effect, or is converted").at(new, "here"));
        }
        edit.prove(|edit| {
            edit.because("both give the same for all numbers");
            edit.options().relaxed.then_some(()).ok_or_else(|| {
                Diagnostic::refused("a NaN that the variable starts with would stay")
                    .at(&term, "here")
                    .help("`--fp relaxed` allows that")
            })
        })?;
        let old = || place.duplicate().get();
        let value = Term::conditional(Term::binary(comparison, new.clone(), old()), new.duplicate(), old());
        edit.replace(id, term.with_kind(Kind::Set { place: place.clone(), op: None, value }))
    })
}
