//! Indices that are left open, and the number of the thread as one of them. The last pass makes them plain C.

use crate::Program;
use optitrust_ast::{Kind, Signature, SourceFile, Span, Storage, Term, Type, TypeKind, Var};
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    /// `ANY(n)`: any index below `n`.
    Any,
    /// `THREAD_BELOW(n)`: the thread's number in the nearest parallel loop, which gets at most `n` threads; else 0.
    Thread,
    /// The most threads that a parallel loop would get now.
    MostThreads,
}

impl Choice {
    const ALL: [(Self, &'static str); 3] =
        [(Self::Any, "ANY"), (Self::Thread, "THREAD_BELOW"), (Self::MostThreads, "MOST_THREADS")];

    /// The analysis knows these functions as it knows those of the header, which the file need not include.
    fn function(self) -> &'static Var {
        static FUNCTIONS: LazyLock<[Var; 3]> = LazyLock::new(|| {
            let header = Span::new(&SourceFile::new("optitrust.h", ""), 0..0);
            Choice::ALL.map(|(choice, name)| {
                let params = Vec::from_iter((choice != Choice::MostThreads).then(Type::long));
                let ty = TypeKind::Function(Signature { result: Type::int(), params, variadic: false });
                Var::new(name, ty.into(), Storage::Function, Some(header.clone()))
            })
        });
        &FUNCTIONS[self as usize]
    }

    /// Which of the functions that only steps call this is.
    pub fn of_function(function: &Var) -> Option<Self> {
        Self::ALL.into_iter().map(|(choice, _)| choice).find(|choice| choice.function() == function)
    }

    pub fn of_call(term: &Term) -> Option<Self> {
        let Kind::Call(callee, _) = term.kind() else { return None };
        Self::of_function(callee.as_var()?)
    }

    pub fn call(self, count: Option<&Term>) -> Term {
        Term::call(Term::var(self.function()), Vec::from_iter(count.map(Term::duplicate)))
    }
}

impl Program {
    /// `ANY(count)`, which is the header's if the file includes it.
    pub fn any_below(&self, count: &Term) -> Term {
        match self.unit.global("ANY").filter(|function| self.is_any(function)) {
            Some(function) => Term::call(Term::var(function), vec![count.duplicate()]),
            None => Choice::Any.call(Some(count)),
        }
    }

    pub fn is_any(&self, function: &Var) -> bool {
        let is_ours = function.span().is_some_and(|span| span.file.name.ends_with("optitrust.h"));
        function.name() == "ANY" && (is_ours || self.unit.is_library(function))
    }
}
