use crate::{
    Call, Example, Param, ParamType, Session, Step, Value,
    layout::{
        boundary,
        buffer::Buffer,
        reindex::{compute, reindex, require_matrix},
    },
};
use optitrust_ast::{BinOp, Diagnostic, NodeId, Result, Term};

const CONDITION: &str = "Every use subscripts a single cell: the array is not cast or passed to a function, and no \
                         cell's address is taken. Its lengths do not change.";
const LARGEST_SIZE: i128 = 1 << 20;

const EXAMPLE_C: &str = "\
void kernel(int n, float *out) {
  float a[64][64];
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) a[i][j] = i * n - j;
  for (int i = 0; i < 64; i++) out[i] = a[63 - i][i];
}
";

pub const TILE: Step = Step {
    name: "Matrix.tile",
    params: &[Param::required("size", ParamType::Any), Param::TARGET, boundary::VAR],
    summary: "Stores an array in blocks: `a[i][j]` becomes `a[i / 8][j / 8][i % 8][j % 8]`. `size` is one number, or one \
              for each dimension, where 1 leaves it whole. The target is the declaration; or, with `var`, code that \
              gets a converted copy on entry and writes it back on exit.",
    condition: CONDITION,
    example: Example { c: EXAMPLE_C, script: r#"Matrix.tile(8, [cVarDef("a")])"# },
    run: |session, args| {
        let sizes =
            if matches!(args.get("size")?, Value::List(_)) { args.get("size")? } else { vec![args.get("size")?] };
        boundary::for_each_buffer(session, args, |session, id| tile(session, id, &sizes))
    },
};

pub const PAD: Step = Step {
    name: "Matrix.pad",
    params: &[
        Param::required("amount", ParamType::Int),
        Param::TARGET,
        boundary::VAR,
        Param::optional("dim", ParamType::Int, "-1"),
    ],
    summary: "Adds unused cells to one dimension of an array, the last unless `dim` counts another from 0, so that rows \
              stop sharing cache sets. The target is as for `Matrix.tile`.",
    condition: CONDITION,
    example: Example { c: EXAMPLE_C, script: r#"Matrix.pad(16, [cVarDef("a")])"# },
    run: |session, args| {
        let (amount, dim) = (args.get("amount")?, args.get("dim")?);
        boundary::for_each_buffer(session, args, |session, id| pad(session, id, amount, dim))
    },
};

pub fn tile(session: &mut Session, id: NodeId, sizes: &[i128]) -> Result<()> {
    session.basic(Call::new(TILE.name).arg(sizes.to_vec()).arg(id), |edit| {
        let buffer = Buffer::declared_at(edit, id)?;
        require_matrix(edit, &buffer)?;
        let rank = buffer.lengths.len();
        let sizes = if let [only] = sizes { vec![*only; rank] } else { sizes.to_vec() };
        if sizes.len() != rank || !sizes.iter().all(|size| (1..=LARGEST_SIZE).contains(size)) {
            return Err(Diagnostic::unusable(format!("`size` must be one number or {rank}, from 1 to {LARGEST_SIZE}"))
                .at(&buffer.declaration, "for this array"));
        }
        let is_longer =
            |(length, size): (&Term, &i128)| length.constant_value().is_some_and(|length| *size > length.max(1) * 2);
        if buffer.lengths.iter().zip(&sizes).any(is_longer) {
            return Err(
                Diagnostic::refused("a block would be over twice as long as the array").at(&buffer.declaration, "here")
            );
        }
        edit.because("a cell's block and its place in the block determine the cell");

        let by_size = |op: BinOp, terms: &[Term]| -> Vec<Term> {
            let whole = |term: &Term| Some(term.clone()).filter(|_| op == BinOp::Div);
            let split = |(term, &size): (&Term, &i128)| {
                if size == 1 { whole(term) } else { Some(compute(op, term, &Term::int(size))) }
            };
            terms.iter().zip(&sizes).filter_map(split).collect()
        };
        let rounded_up =
            buffer.lengths.iter().zip(&sizes).map(|(length, size)| compute(BinOp::Add, length, &Term::int(size - 1)));
        let mut lengths = by_size(BinOp::Div, &rounded_up.collect::<Vec<_>>());
        lengths.extend(sizes.iter().filter(|&&size| size > 1).map(|&size| Term::int(size)));
        let scope =
            reindex(edit, &buffer, &lengths, &|at| [by_size(BinOp::Div, at), by_size(BinOp::Rem, at)].concat())?;
        edit.replace(scope.id(), scope)
    })
}

pub fn pad(session: &mut Session, id: NodeId, amount: i128, dim: i128) -> Result<()> {
    session.basic(Call::new(PAD.name).arg(amount).arg(id).named("dim", dim), |edit| {
        let buffer = Buffer::declared_at(edit, id)?;
        require_matrix(edit, &buffer)?;
        let rank = buffer.lengths.len() as i128;
        if !(-rank..rank).contains(&dim) || !(0..=LARGEST_SIZE).contains(&amount) {
            return Err(Diagnostic::unusable(format!(
                "`amount` must be from 0 to {LARGEST_SIZE}, and `dim` below {rank}"
            ))
            .at(&buffer.declaration, "for this array"));
        }
        edit.because("each cell keeps its subscripts, and nothing reaches the new ones");

        let mut lengths = buffer.lengths.clone();
        let padded = &mut lengths[dim.rem_euclid(rank) as usize];
        *padded = compute(BinOp::Add, padded, &Term::int(amount));
        let scope = reindex(edit, &buffer, &lengths, &<[Term]>::to_vec)?;
        edit.replace(scope.id(), scope)
    })
}
