//! The pragmas that govern a statement, and the scope of the private copies that they make.

use super::{Binding, Lowerer};
use crate::read::lex;
use optitrust_ast::{Directive, Form, Kind, Opaque, Term, Var, words};
use std::ops::Range;

/// Whether a pragma says how the next statement runs, or is itself a statement.
pub(super) fn has_meaning(pragma: &str) -> bool {
    match Vec::from_iter(words(pragma))[..] {
        ["GCC", second, ..] => ["ivdep", "unroll", "novector"].contains(&second),
        ["clang", second, ..] => second == "loop",
        [first, ..] => ["omp", "acc", "unroll", "nounroll", "unroll_and_jam", "ivdep", "simd", "vector", "novector"]
            .contains(&first),
        [] => false,
    }
}

pub(super) fn is_statement(pragma: &str) -> bool {
    const ALONE: &str =
        "barrier taskwait taskyield flush cancel cancellation scan threadprivate update wait enter exit";
    let is_alone = |word| ALONE.split(' ').any(|alone| alone == word);
    match Vec::from_iter(words(pragma))[..] {
        ["omp", "target", third, ..] => is_alone(third),
        ["omp", "ordered", third, ..] => ["depend", "doacross"].contains(&third),
        ["omp" | "acc", second, ..] => is_alone(second),
        _ => false,
    }
}

impl Lowerer<'_> {
    /// Lowers the statement that `tokens` spell, in the scope of the directives that stand before it.
    pub(super) fn governed(
        &mut self,
        tokens: &Range<usize>,
        lower: impl FnOnce(&mut Self) -> Option<Term>,
    ) -> Option<Term> {
        let pragmas = self.stream.pragmas.get(&tokens.start).into_iter().flatten();
        let pragmas = Vec::from_iter(pragmas.filter(|pragma| has_meaning(pragma) && !is_statement(pragma)));
        if pragmas.is_empty() {
            return lower(self);
        }
        self.scoped(|this| {
            let mut directives = vec![];
            for pragma in pragmas {
                let mut directive = this.directive(pragma, tokens.start);
                for index in this.outer_indices(tokens, directive.depth()) {
                    directive.privatise_index(&index);
                }
                for copy in &directive.copies {
                    this.bind(copy.own.name().into(), Binding::Var(copy.own.clone()));
                }
                directives.push(directive);
            }
            let term = lower(this).unwrap_or_else(|| this.placed(Term::seq(vec![]), tokens));
            Some(term.with_directives(directives))
        })
    }

    /// The directive that stands before `token`.
    pub(super) fn directive(&mut self, pragma: &str, token: usize) -> Directive {
        let expanded = self.expanded(pragma, token);
        Directive::parse(pragma, &expanded, &|name| self.variable(name))
    }

    /// A directive that is a statement, such as a barrier.
    pub(super) fn standalone(&mut self, pragma: &str, token: usize) -> Term {
        let mentions = self.directive(pragma, token).names().filter(|var| var.is_automatic()).cloned().collect();
        let (form, text) = (Form::Directive, format!("#pragma {pragma}").into());
        let opaque = Opaque { form, mentions, text, ..self.describe("an OpenMP directive", &(token..token)) };
        Term::statement(Kind::Opaque(opaque))
    }

    /// The compiler expands the macros in all but the first word.
    pub(super) fn expanded(&mut self, pragma: &str, token: usize) -> String {
        let lexemes = lex::tokens(pragma.as_bytes());
        let Some((first, rest)) = lexemes.split_first() else { return String::new() };
        let tokens = self.stream.macros.expand(rest, self.stream.origins[token].epoch).unwrap_or_else(|| {
            self.refuse(token, "the macros in a pragma cannot be expanded");
            vec![]
        });
        Vec::from_iter([&*first.text].into_iter().chain(tokens.iter().map(|token| &*token.text))).join(" ")
    }

    fn variable(&self, name: &str) -> Option<Var> {
        if let Some(Binding::Var(var)) = self.lookup(name) { Some(var.clone()) } else { None }
    }

    /// The indices that the first `depth` loops of a nest assign and do not declare.
    fn outer_indices(&self, tokens: &Range<usize>, depth: usize) -> Vec<Var> {
        let loops = tokens.clone().filter(|at| self.stream.is(*at, "for")).take(depth);
        let assigning = loops.filter(|at| self.stream.is(at + 3, "="));
        assigning.filter_map(|at| self.variable(&self.stream.tokens[at + 2].text)).collect()
    }
}
