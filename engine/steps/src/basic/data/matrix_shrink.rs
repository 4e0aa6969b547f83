use super::matrix_recover_dims::recover_dims;
use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Access, Affine};
use optitrust_ast::{NodeId, Result, Storage, Term};
use optitrust_legality::buffers::{Temporary, array_type, cell_of, subscript_term, subscripts};

pub const STEP: Step = Step {
    name: "Matrix.shrink",
    params: &[Param::TARGET],
    summary: "Cuts each dimension of a temporary down to the window that is used, where that has a constant length. A \
              dimension of one cell goes.",
    condition: "The temporary is only used cell by cell.",
    example: Example {
        c: "\
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) {
    float near[n + 1];
    near[i] = a[i];
    near[i + 1] = 2;
    a[i] = near[i] * near[i + 1];
  }
}
",
        script: r#"Matrix.shrink([cVarDef("near")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, shrink),
};

/// The declaration keeps its identity. Records no step if there is nothing to cut.
pub fn shrink(session: &mut Session, id: NodeId) -> Result<()> {
    recover_dims(session, id)?;
    let buffer = Temporary::scratch(session.program(), id)?;
    let value = |access: &Access, dimension: usize| subscripts(access).map_or(0.into(), |all| all[dimension].affine());
    let has_effect =
        buffer.accesses().any(|access| buffer.region.accesses_in(&access.term).iter().any(|inner| inner.mode.writes()));
    let windows: Vec<Option<(Affine, i128)>> = buffer
        .var
        .ty()
        .dimensions()
        .into_iter()
        .enumerate()
        .map(|(dimension, old)| {
            let (lower, upper) =
                Temporary::bounds(&Vec::from_iter(buffer.accesses()), &|access| value(access, dimension));
            let windows = lower.iter().flat_map(|low| {
                upper.iter().filter_map(move |high| Some((low.clone(), (high.clone() - low).as_constant()? + 1)))
            });
            let is_spelled = |low: &Affine| {
                buffer
                    .accesses()
                    .all(|access| subscript_term(&(value(access, dimension) - low), &access.domain).is_some())
            };
            let old = old.and_then(Term::constant_value).unwrap_or(i128::MAX);
            windows
                .filter(|(low, length)| !has_effect && (1..old).contains(length) && is_spelled(low))
                .min_by_key(|(_, length)| *length)
        })
        .collect();
    if windows.iter().all(Option::is_none) {
        return Ok(());
    }
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        edit.because("every access lies within the window");
        edit.proof(id)?.assume(buffer.region.premises().to_vec());

        let lengths = windows.iter().zip(buffer.var.ty().dimensions()).filter_map(|(window, old)| match window {
            Some((_, length)) => (*length > 1).then(|| Term::int(*length)),
            None => old.cloned(),
        });
        let ty = array_type(buffer.var.ty().cell(), lengths.collect());
        let new = buffer.var.derive(
            buffer.var.name(),
            ty.clone(),
            if ty.is_array() { Storage::Scratch } else { Storage::Local },
        );
        buffer.reshape(edit, &new, &|access, old| {
            cell_of(
                &new,
                windows.iter().zip(old).enumerate().filter_map(|(dimension, (window, old))| match window {
                    Some((_, 1)) => None,
                    Some((low, _)) => subscript_term(&(value(access, dimension) - low), &access.domain),
                    None => Some(old),
                }),
            )
        })
    })
}
