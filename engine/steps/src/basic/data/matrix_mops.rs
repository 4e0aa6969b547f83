//! The matrix macros of `optitrust.h` are only a spelling: the terms are always their expansions.

use crate::{
    Call, Example, Param, ParamType, Session, Step, Target,
    layout::{buffer::Buffer, library_call},
};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term};
use optitrust_c::{show, show_type};

pub const INTRO: Step = Step {
    name: "Matrix.intro_mops",
    params: &[Param::TARGET],
    summary: "Spells an allocation with `MALLOC2`, its subscripts of the form `i * n + j` with `MINDEX2`, and its `free` \
        with `MFREE`, and likewise for 1 to 4 dimensions. No other step needs these macros.",
    condition: "The file includes `optitrust.h`, and the target declares a pointer to a product of lengths from `malloc`.",
    example: Example {
        c: "\
#include <optitrust.h>

void kernel(float *out) {
  float *a = malloc(sizeof(float) * 4 * 8);
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 8; j++) a[i * 8 + j] = i - j;
  for (int i = 0; i < 4; i++) out[i] = a[i * 8 + i];
  free(a);
}
",
        script: r#"Matrix.intro_mops([cVarDef("a")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, intro_mops),
};

pub const ELIM: Step = Step {
    name: "Matrix.elim_mops",
    params: &[Param::optional("target", ParamType::Any, "[]")],
    summary: "Replaces the `MINDEX`, `MALLOC`, `CALLOC` and `MFREE` macros by their expansions, in the target or in all \
        functions.",
    condition: "None: only the spelling changes.",
    example: Example {
        c: "\
#include <optitrust.h>

void kernel(int m, int n, float *a) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[MINDEX2(m, n, i, j)] += 1;
}
",
        script: "Matrix.elim_mops([])",
    },
    run: |session, args| match args.get::<Target>("target")? {
        everything if everything.is_empty() => {
            let functions: Vec<NodeId> = session.program().functions().map(Term::id).collect();
            functions.into_iter().try_for_each(|id| elim_mops(session, id))
        }
        target => session.for_each(&target, elim_mops),
    },
};

pub fn intro_mops(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(INTRO.name).arg(id), |edit| {
        let Buffer { var, declaration, scope, cell, lengths, allocation } = Buffer::declared_at(edit, id)?;
        let rank = lengths.len();
        let Some(allocation) = allocation.filter(|_| (1..=4).contains(&rank)) else {
            return Err(Diagnostic::refused(format!("`{var}` is not allocated with 1 to 4 lengths"))
                .at(&declaration, "declared here"));
        };
        if !edit.unit().files().iter().any(|file| file.ends_with("optitrust.h")) {
            return Err(
                Diagnostic::refused("the macros are not defined").help("add `#include <optitrust.h>` to the file")
            );
        }
        edit.because("each macro expands to the code that it replaces");

        let listed = |terms: &[Term]| terms.iter().map(show).collect::<Vec<_>>().join(", ");
        let respelled = spell(&scope, &|term| match (term.kind(), library_call(term, edit)) {
            (Kind::Let(..), _)
                if term.id() == id && library_call(&allocation, edit).is_some_and(|(name, _)| name == "malloc") =>
            {
                Some((Some(0), format!("MALLOC{rank}({}, {})", show_type(&cell), listed(&lengths))))
            }
            (Kind::Call(..), Some(("free", [pointer]))) if pointer.as_read() == Some(&var) => {
                Some((None, format!("MFREE({var})")))
            }
            (Kind::Index(base, at), _) if base.as_read() == Some(&var) => {
                Some((Some(1), format!("MINDEX{rank}({}, {})", listed(&lengths), listed(&subscripts(at, &lengths)?))))
            }
            _ => None,
        });
        edit.replace(scope.id(), respelled)
    })
}

/// The text for a term, or for its child at a position.
type Spelling = (Option<usize>, String);

/// Gives each part the text that `spelling` finds for it.
fn spell(term: &Term, spelling: &dyn Fn(&Term) -> Option<Spelling>) -> Term {
    let term = term.map_children(|part| spell(part, spelling));
    let spelled = |term: &Term, text: String| term.with_kind(term.kind().clone()).with_spelling(text.into());
    match spelling(&term) {
        Some((Some(position), text)) => {
            term.replace_at(&optitrust_ast::Path(vec![position]), spelled(term.child(position), text))
        }
        Some((None, text)) => spelled(&term, text),
        None => term,
    }
}

/// `[i, j, k]` for `(i * n + j) * p + k`, where the lengths end with `n` and `p`.
fn subscripts(offset: &Term, lengths: &[Term]) -> Option<Vec<Term>> {
    let (length, outer) = lengths.split_last()?;
    if outer.is_empty() {
        return Some(vec![offset.clone()]);
    }
    let Kind::Binary(BinOp::Add, left, right) = offset.kind() else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(product, column)| {
        let Kind::Binary(BinOp::Mul, a, b) = product.kind() else { return None };
        let row = if b.same_as(length) { a } else { a.same_as(length).then_some(b)? };
        Some([subscripts(row, outer)?, vec![column.clone()]].concat())
    })
}

pub fn elim_mops(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(ELIM.name).arg(id), |edit| {
        edit.because("each macro is replaced by its expansion");
        let expanded = expanded(&edit.term(id)?);
        edit.replace(id, expanded)
    })
}

fn expanded(term: &Term) -> Term {
    let is_call = |text: &str| {
        let name = text.split('(').next().unwrap_or_default().trim_end().trim_end_matches(['0', '1', '2', '3', '4']);
        ["MINDEX", "MALLOC", "CALLOC", "MFREE"].contains(&name)
    };
    let new = term.map_children(expanded);
    match term.spelling().is_some_and(|text| is_call(text)) || term.span().is_some_and(|span| is_call(&span.text())) {
        true if matches!(new.kind(), Kind::Int(_) | Kind::Opaque(_)) => new,
        true => new.with_span(None, false).with_spelling("".into()),
        false => new,
    }
}
