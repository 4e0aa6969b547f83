use super::matrix_recover_dims::recover_dims;
use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Access, Condition, Pair};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Storage, Term};
use optitrust_legality::buffers::{Temporary, array_type, cell_of, subscripts};

/// The longest circular buffer that is tried when no size is given.
const LONGEST_INFERRED: i128 = 256;
const LINE_BYTES: i128 = 64;

pub const STEP: Step = Step {
    name: "Matrix.storage_folding",
    params: &[
        Param::TARGET,
        Param::optional("dim", ParamType::Int, "0"),
        Param::optional("size", ParamType::Code, "None"),
    ],
    summary: "Makes one dimension of a temporary a circular buffer of `size` cells; without `size`, of the smallest \
              power of two that is enough.",
    condition: "No cell is used after one that takes its place, further along the dimension, has been written.",
    example: Example {
        c: "\
void kernel(int n, float *a) {
  float square[n + 1];
  for (int i = 0; i < n; i++) {
    square[i] = a[i] * a[i];
    if (i >= 2) a[i] = square[i - 2] + square[i];
  }
}
",
        script: r#"Matrix.storage_folding([cVarDef("square")], dim=0, size=3)"#,
    },
    run: |session, args| {
        let is_sized = args.get::<crate::Value>("size")? != crate::Value::None;
        session.for_each(&args.target()?, |session, id| {
            let size = is_sized.then(|| args.code("size", session.program(), id)).transpose()?;
            let size = size.map(|size| size.constant_value().filter(|size| (1..1 << 30).contains(size)));
            let size = size
                .map(|size| size.ok_or_else(|| Diagnostic::unusable("`size` must be a positive constant")))
                .transpose()?;
            fold(session, id, args.get("dim")?, size)
        })
    },
};

/// The declaration keeps its identity.
pub fn fold(session: &mut Session, id: NodeId, dimension: usize, size: Option<i128>) -> Result<()> {
    recover_dims(session, id)?;
    let buffer = Temporary::scratch(session.program(), id)?;
    // Loops that threads share are proved again at the end, once they are adopted.
    let users = buffer.block.statements()[buffer.lifetime.clone()].iter().flat_map(Term::descendants);
    for user in users.filter(|user| user.as_loop().is_some() && user.is_concurrent() && user.mentions(&buffer.var)) {
        prepare_loop(session, user.id())?;
        optitrust_legality::headers::plain_header(&session.program().term(user.id())?)?;
    }
    let buffer = Temporary::scratch(session.program(), id)?;
    if dimension >= buffer.rank() {
        return Err(buffer.refusal(&format!("its dimensions are numbered from 0 to {}", buffer.rank() - 1)));
    }
    let enough = |sizes: &mut dyn Iterator<Item = i128>| {
        sizes.take_while(|size| *size <= LONGEST_INFERRED).find(|size| clash(&buffer, dimension, *size).is_none())
    };
    let inferred = || enough(&mut (0..).map(|power| 1 << power));
    let size = size.or_else(inferred).unwrap_or(LONGEST_INFERRED);
    session.basic(Call::new(STEP.name).arg(id).named("dim", dimension).named("size", size), |edit| {
        edit.note_usage(&buffer.region);
        edit.prove(|edit| {
            if let Some((write, later)) = clash(&buffer, dimension, size) {
                let advice = match inferred().and_then(|most| enough(&mut (most / 2..=most))) {
                    Some(size) => format!("{size} would be enough"),
                    None => "first fuse the loop that writes it with those that read it".into(),
                };
                return Err(Diagnostic::refused(format!(
                    "a circular buffer of {size} is too small for `{}`",
                    buffer.var
                ))
                .at(&write.statement, "this would overwrite a cell")
                .at(&later.statement, "that this uses later")
                .help(advice));
            }
            edit.because(format!("a cell is dead by the time that the one {size} further is written"));
            edit.proof(id)?.assume(buffer.region.premises().to_vec());
            Ok(())
        })?;

        let mut lengths: Vec<Term> = buffer.var.ty().dimensions().into_iter().flatten().cloned().collect();
        lengths[dimension] = Term::int(size);
        if let Some(row) = lengths.last_mut().filter(|row| row.constant_value().is_none()) {
            *row = in_whole_lines(row, buffer.var.ty().cell().size());
        }
        let new = buffer.var.derive(buffer.var.name(), array_type(buffer.var.ty().cell(), lengths), Storage::Scratch);
        let (op, operand) = if size.count_ones() == 1 { (BinOp::BitAnd, size - 1) } else { (BinOp::Rem, size) };
        buffer.reshape(edit, &new, &|_, mut all| {
            all[dimension] = Term::binary(op, all[dimension].clone(), Term::int(operand));
            cell_of(&new, all)
        })
    })
}

/// The length rounded up, so that every row starts on a cache line.
fn in_whole_lines(length: &Term, cell_bytes: Option<i128>) -> Term {
    let Some(cells @ 2..) = cell_bytes.map(|bytes| LINE_BYTES / bytes.max(1)) else { return length.clone() };
    let lines =
        Term::binary(BinOp::FloorDiv, optitrust_legality::bounds::plus(length.clone(), cells - 1), Term::int(cells));
    Term::binary(BinOp::Mul, Term::int(cells), lines)
}

/// A write, and a later access to a cell behind it that would share its place, whichever way the buffer advances.
fn clash(buffer: &Temporary, dimension: usize, size: i128) -> Option<(&Access, &Access)> {
    let accesses: Vec<&Access> = buffer.accesses().collect();
    let in_direction = |sign: i128| {
        let writes = accesses.iter().enumerate().filter(|(_, access)| access.mode.writes());
        let pairs = writes.flat_map(|(at, write)| {
            accesses.iter().enumerate().map(move |(other, later)| (*write, *later, at < other))
        });
        pairs.into_iter().find(|&(first, second, is_written_before)| {
            let pair = Pair { first, second, shared: 0 };
            let common = 0..pair.common_loops();
            let is_last = matches!(first.statement.kind(), Kind::Set { place, .. } if place.is(&first.term));
            let may_precede = is_written_before || first.statement.is(&second.statement) && !is_last;
            let same_iteration = Condition::all(common.clone().map(|level| pair.distance(level).equals(0)));
            let is_later = pair.is_later_in(common) | (same_iteration & Condition::truth(may_precede));
            let both = subscripts(first).into_iter().flatten().zip(subscripts(second).into_iter().flatten());
            let shares_place =
                both.enumerate().map(|(position, (a, b))| match a.affine() - pair.in_second(&b.affine()) {
                    ahead if position == dimension => (ahead.clone() * sign).above(0) & ahead.modulo(size).equals(0),
                    difference => difference.equals(0),
                });
            !(Condition::all(shares_place) & is_later & pair.domain()).is_impossible()
        })
    };
    in_direction(1).filter(|_| in_direction(-1).is_some()).map(|(write, later, _)| (write, later))
}
