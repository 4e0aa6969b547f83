use super::effects::Effects;
use crate::{Call, Example, Param, ParamType, Program, Session, Step};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Var, words};
use optitrust_resources::Variables;
use std::collections::BTreeSet;

pub const STEP: Step = Step {
    name: "Instr.set_atomic",
    params: &[
        Param::TARGET,
        Param::optional("order", ParamType::Choice(&["relaxed", "acquire", "release", "acq_rel", "seq_cst"]), "None"),
    ],
    summary: "Puts `#pragma omp atomic` before an assignment, as an update, `read`, `write` or `capture`, with OpenMP's \
              memory `order`. `Omp.parallel_for` accepts atomic updates whose order does not matter. Other steps take \
              an atomic statement to touch all memory, so do this late.",
    condition: "OpenMP allows the statement: `x += e`, `x++`, `x = x + e`, `x = e`, `v = x`, `v = x++` or their kin, \
                where `x` is a number or pointer that `e` does not use.",
    example: Example {
        c: "\
void kernel(int n, const unsigned char *restrict pixels, int *restrict counts) {
  for (int i = 0; i < n; i++) counts[pixels[i] % 4]++;
}
",
        script: r#"Instr.set_atomic([cArrayWrite("counts")])
Omp.parallel_for([cFor("i")])"#,
    },
    run: |session, args| {
        let order: Option<String> = args.get("order")?;
        session.for_each(&args.target()?, |session, id| set_atomic(session, id, order.as_deref()))
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Update,
    Read,
    Write,
    Capture,
}

impl Clause {
    const WORDS: [(Self, &'static str); 3] = [(Self::Read, "read"), (Self::Write, "write"), (Self::Capture, "capture")];

    /// The clause of the statement's `omp atomic`, if it has one.
    fn of(statement: &Term) -> Option<Self> {
        let is_atomic = |pragma: &&optitrust_ast::Name| pragma.split_whitespace().take(2).eq(["omp", "atomic"]);
        let pragma = statement.notes().pragmas.iter().find(is_atomic)?;
        let named = Self::WORDS.into_iter().find(|(_, clause)| words(pragma).any(|word| word == *clause));
        Some(named.map_or(Self::Update, |(clause, _)| clause))
    }

    /// The cell that is accessed atomically, if the statement has a form that OpenMP allows with this clause.
    fn cell(self, statement: &Term) -> Option<&Term> {
        let (cell, others) = match (self, statement.kind()) {
            (Self::Update, _) => updated(statement)?,
            (Self::Write, Kind::Set { place, op: None, value }) => (place, vec![value]),
            (Self::Read, Kind::Set { place, op: None, value }) if matches!(value.kind(), Kind::Get(_)) => {
                (value.child(0), vec![place])
            }
            (Self::Capture, Kind::Set { place, op: None, value }) => {
                updated(value).map(|(cell, others)| (cell, [others, vec![place]].concat()))?
            }
            _ => return None,
        };
        let is_separate = !others.into_iter().flat_map(Term::descendants).any(|part| part.same_as(cell));
        is_separate.then_some(cell)
    }
}

/// The cell that an expression updates, and the other operand.
fn updated(term: &Term) -> Option<(&Term, Vec<&Term>)> {
    use BinOp::*;
    let is_allowed = |op: &BinOp| matches!(op, Add | Sub | Mul | Div | BitAnd | BitOr | BitXor | Shl | Shr);
    match term.kind() {
        Kind::Increment { place, .. } => Some((place, vec![])),
        Kind::Set { place, op: Some(op), value } => is_allowed(op).then(|| (place, vec![value])),
        Kind::Set { place, op: None, value } => {
            let Kind::Binary(op, left, right) = value.kind() else { return None };
            let is_own = |side: &Term| matches!(side.kind(), Kind::Get(read) if read.same_as(place));
            let other = if is_own(left) { right } else { Some(left).filter(|_| is_own(right))? };
            is_allowed(op).then(|| (place, vec![other]))
        }
        _ => None,
    }
}

fn set_atomic(session: &mut Session, id: NodeId, order: Option<&str>) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id).named("order", order), |edit| {
        let (block, range) = edit.statements_at(edit.statement_around(id)?.id())?;
        let old = edit.statement_around(id)?;
        let refuse =
            |why: &str| Diagnostic::refused(format!("the statement cannot be atomic: {why}")).at(&old, "this one");
        if let Some(pragma) = old.notes().pragmas.first() {
            return Err(refuse(&format!("it has `#pragma {pragma}` already")));
        }
        // A declaration cannot be atomic, so it is parted from its value.
        let (statement, retyped) = match old.kind() {
            Kind::Let(var, Some(value)) if var.is_automatic() && !matches!(value.kind(), Kind::Aggregate(_)) => {
                let mut ty = var.ty().clone();
                if ty.qualifiers.atomic {
                    return Err(refuse(&format!("`{var}` is `_Atomic` already")));
                }
                ty.qualifiers.constant = false;
                let new = var.derive(var.name(), ty, var.storage());
                (Term::var(&new).set(value.clone()), Some((var, new)))
            }
            _ => (old.clone(), None),
        };
        let variables = Variables::of(&edit.function_around(id)?);
        let is_own = |var: &Var| variables.is_private(var) || retyped.as_ref().is_some_and(|(_, new)| new == var);
        let is_local =
            statement.children().first().and_then(|place| optitrust_resources::owner(place)).is_some_and(is_own);
        let clauses =
            [Clause::Update, Clause::Capture, if is_local { Clause::Read } else { Clause::Write }, Clause::Write];
        let mut allowed = clauses.into_iter().filter(|clause| retyped.is_none() || *clause != Clause::Write);
        let (clause, cell) = allowed.find_map(|clause| Some((clause, clause.cell(&statement)?))).ok_or_else(|| {
            refuse("OpenMP does not allow its form")
                .help("write `x += e`, `x++`, `x = e`, `v = x` or `v = x++`, where `e` does not use `x`")
        })?;
        let is_bit_field = matches!(cell.kind(), Kind::Field(whole, name)
            if whole.ty().as_record().and_then(|record| record.field(name)).is_some_and(|field| field.is_bit_field));
        let ty = cell.ty();
        if is_bit_field
            || ty.qualifiers.atomic
            || !(ty.is_arithmetic() || ty.is_pointer())
            || ty.size().is_none_or(|size| size > 8)
        {
            return Err(refuse(&format!(
                "`{}` is no plain number or pointer of up to 8 bytes",
                optitrust_c::show(cell)
            )));
        }
        if let Some(order) = order.filter(|order| {
            matches!((clause, *order), (Clause::Read, "release") | (Clause::Write | Clause::Update, "acquire"))
                || *order == "acq_rel" && clause != Clause::Capture
        }) {
            return Err(refuse(&format!("OpenMP does not allow the order `{order}` for it")));
        }
        edit.prove(|edit| {
            let is_repeated = statement.descendants().filter(|part| part.same_as(cell)).count() > 1;
            if is_repeated && !Effects::of(edit, &variables, cell).is_pure() {
                return Err(refuse(&format!(
                    "`{}` has an effect, and would be computed once",
                    optitrust_c::show(cell)
                )));
            }
            edit.because("on one thread, an atomic statement does what the plain one does");
            Ok(())
        })?;

        let word = Clause::WORDS.into_iter().find(|(own, _)| *own == clause).map(|(_, word)| word);
        let pragma = ["omp atomic"].into_iter().chain(word).chain(order).collect::<Vec<_>>().join(" ");
        let atomic = statement.with_notes(|notes| notes.pragmas.push(pragma.into()));
        let Some((var, new)) = retyped else { return edit.replace(old.id(), atomic) };
        edit.splice_range(block.id(), range, vec![Term::declare(&new, None), atomic])?;
        let renamed = edit.term(block.id())?.rename(var, &new);
        edit.replace(block.id(), renamed)
    })
}

/// The atomic updates in the loop that order nothing else, and the program in which they are plain statements.
pub(super) fn with_plain_updates(program: &Program, term: &Term) -> Result<(Program, BTreeSet<NodeId>)> {
    let synchronises = |statement: &Term| {
        let is_ordered = |term: &Term| {
            let mut words = term.notes().pragmas.iter().flat_map(|pragma| words(pragma));
            words.any(|word| ["seq_cst", "acq_rel", "release", "acquire"].contains(&word))
        };
        // The order that a script asks for is one that the source did without.
        is_ordered(statement)
            && program.source().descendants().any(|old| old.span() == statement.span() && is_ordered(old))
    };
    let is_update = |part: &&Term| {
        Clause::of(part) == Some(Clause::Update) && part.notes().pragmas.len() == 1 && !synchronises(part)
    };
    let (mut plain, mut updates) = (program.clone(), BTreeSet::new());
    for statement in term.descendants().filter(is_update) {
        plain.replace(statement.id(), statement.with_notes(|notes| notes.pragmas.clear()))?;
        updates.insert(statement.id());
    }
    Ok((plain, updates))
}

/// Refuses a step that leaves an atomic statement of `old` in a form that OpenMP forbids, or without its pragma.
pub(super) fn require_kept(old: &Term, new: &Term) -> Result<()> {
    let is_atomic = |statement: &Term| Clause::of(statement).is_some_and(|clause| clause.cell(statement).is_some());
    for atomic in old.descendants().filter(|part| is_atomic(part)) {
        let is_heir = |part: &&Term| {
            let is_copy = atomic.span().is_some() && part.span() == atomic.span() && !part.ty().is_void();
            part.id() == atomic.id() || is_copy && matches!(part.kind(), Kind::Set { .. } | Kind::Increment { .. })
        };
        let count = |term: &Term| term.descendants().filter(is_heir).filter(|heir| !is_atomic(heir)).count();
        let is_gone = || !new.descendants().any(|part| is_heir(&part)) && atomics(new) < atomics(old);
        if count(new) > count(old) || is_gone() {
            return Err(Diagnostic::refused("the step would break an atomic statement")
                .at(atomic, "this one")
                .help("make the statement atomic after this step"));
        }
    }
    Ok(())
}

fn atomics(term: &Term) -> usize {
    term.descendants().filter_map(Clause::of).count()
}
