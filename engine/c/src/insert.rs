//! C from a script: read with the types that the program has now, and for whole definitions, as one more file.

use crate::{
    Unit,
    lower::{self, Binding, Fragment, Scope},
    read::{
        lex::{self, Class},
        stream::File,
        syntax::{self, attributes},
    },
};
use optitrust_ast::{Diagnostic, Directive, Kind, Result, SourceFile, Span, Term, TypeDef, Var};
use std::{mem::discriminant, ops::Range, sync::Arc};

/// Attributes by which a definition takes effect without being called, or under another name.
const ACTIVE: [&str; 7] = ["constructor", "destructor", "section", "alias", "ifunc", "weakref", "symver"];
/// The pragmas that govern one statement.
const IN_A_BODY: [&str; 6] = ["omp ", "GCC ivdep", "GCC unroll", "clang loop", "unroll", "nounroll"];

impl Unit {
    /// [`Self::parse_snippet`] where the file's items are those of `root`. Macros keep their names.
    pub fn parse_snippet_in(&self, root: &Term, text: &str, visible: &[Var]) -> Result<Term> {
        let scope = self.scope_of(root, visible);
        self.fragment_in(text, Fragment::of(text), self.epoch_of(visible), scope)
    }

    /// The variables, and the structures that steps have given other fields.
    fn scope_of(&self, root: &Term, visible: &[Var]) -> Scope {
        let mut scope = Scope { keeps_macros: true, ..Scope::default() };
        for item in root.statements() {
            let Kind::TypeDef(TypeDef { name, ty }) = item.kind() else { continue };
            if let Some(Binding::Type(old)) = self.globals.scope.names.get(name)
                && discriminant(old.kind()) == discriminant(ty.kind())
                && !old.same_as(ty)
            {
                let mut new = ty.clone();
                new.spelling.clone_from(&old.spelling);
                scope.names.insert(name.clone(), Binding::Type(new));
            }
            if let Some(tag) = ty.as_record().and_then(|record| record.tag.clone()) {
                scope.tags.insert(tag, ty.kind().clone().into());
            }
        }
        scope.names.extend(Scope::of(visible).names);
        scope
    }

    /// The top-level items that `text` spells, to stand in `root` at `position`, and the unit that can print them.
    pub fn with_items(&self, root: &Term, position: usize, text: &str, visible: &[Var]) -> Result<(Self, Vec<Term>)> {
        let is_own = |span: &&Span| Arc::ptr_eq(&span.file, &self.source);
        let later = root.statements()[position..].iter().filter_map(Term::span).filter(is_own);
        let next = later.filter_map(|span| self.layout.items.get(&span.into())).map(|tokens| tokens.start).next();
        let end = self.inserted.first().map_or(self.stream.tokens.len(), |tokens| tokens.start);
        let epoch = self.stream.origins.get(next.unwrap_or(end.saturating_sub(1))).map_or(0, |origin| origin.epoch);

        let mut unit = self.clone();
        let first = unit.stream.tokens.len();
        unit.stream.append(SourceFile::new("the inserted code", dedented(text)), epoch)?;
        let (outer, own) = (&self.globals.scope, self.scope_of(root, visible));
        let mut items = vec![];
        let lowered = lower::lower_items(&unit.stream, first, &mut unit.linker, &mut unit.layout, outer, own)?;
        for (tokens, terms, names) in lowered.items {
            if let Some(name) = names.iter().find(|name| self.is_name_used(name)) {
                let refusal = Diagnostic::refused(format!("the name `{name}` is taken")).help("choose another name");
                return Err(terms.first().into_iter().fold(refusal, |refusal, term| refusal.at(term, "declared here")));
            }
            for name in names {
                unit.globals.first_declared.entry(name.clone()).or_insert(next.unwrap_or(end).saturating_sub(2));
                unit.globals.declarations.entry(name.clone()).or_default().push(tokens.clone());
                let scope = &mut unit.globals.scope;
                scope.names.extend(lowered.scope.names.get(&name).map(|binding| (name.clone(), binding.clone())));
                scope.tags.extend(lowered.scope.tags.get(&name).map(|ty| (name.clone(), ty.clone())));
            }
            items.extend(unit.introduced(terms, &tokens, first));
            unit.inserted.push(tokens);
        }
        Ok((unit, items))
    }

    /// The first pragma or attribute by which the text that was inserted last may act on other code, and its place.
    pub fn active_part_of_insertion(&self) -> Option<(String, Span)> {
        let (stream, number) = (&self.stream, self.stream.files.len() - 1);
        let (file, mut bodies) = (&stream.files[number], vec![]);
        let is_new = |item: &syntax::Item| stream.origins[item.tokens.start].file == Some(number);
        for syntax::Item { tokens, body, .. } in syntax::items(stream).into_iter().filter(is_new) {
            let heading = attributes(stream, tokens.start..body.unwrap_or(tokens.end));
            let active = attributes(stream, tokens.clone()).into_iter().find(|word| ACTIVE.contains(word));
            if let Some(word) = active.or(heading.into_iter().find(|word| *word == "asm")) {
                return Some((word.into(), stream.locate(&tokens).map_or(file.span(0..0), |(span, _)| span)));
            }
            bodies.extend(body.and_then(|body| stream.gap(body, tokens.end - 1)));
        }
        file.lexemes.iter().filter(|lexeme| lexeme.class == Class::Directive).find_map(|lexeme| {
            let pragma = lex::joined(&file.directive(&lexeme.bytes)[1..]);
            let is_in_body = bodies.iter().any(|body| body.contains(&lexeme.bytes.start));
            let allowed = if is_in_body { &IN_A_BODY[..] } else { &["omp declare simd"] };
            let is_allowed = allowed.iter().any(|start| pragma.starts_with(start));
            (!is_allowed).then(|| (format!("#pragma {pragma}"), file.span(lexeme.bytes.clone())))
        })
    }

    fn is_name_used(&self, name: &str) -> bool {
        // A tag that a block declares would come to mean the new type.
        let is_tag = |at: usize| ["struct", "union", "enum"].iter().any(|word| self.stream.is(at - 1, word));
        self.is_name_taken(name)
            || self.globals.scope.tags.contains_key(name)
            || (1..self.stream.tokens.len()).any(|at| self.stream.is(at, name) && is_tag(at))
            || self.linker.externals.contains_key(name)
            || self.linker.undeclared.contains_key(name)
    }

    /// The terms of an inserted item, with the comments and pragmas that stand before it.
    fn introduced(&self, mut terms: Vec<Term>, tokens: &Range<usize>, first: usize) -> Vec<Term> {
        let span = |tokens: &Range<usize>| self.stream.locate(tokens).map(|(span, _)| span);
        let previous = span(&(tokens.start.saturating_sub(1).max(first)..tokens.start));
        let gap = previous.map_or(0, |span| span.end)..span(tokens).map_or(0, |span| span.start);
        let comments = |file: &File| {
            let lexemes = file.lexemes_in(&gap).iter().filter(|lexeme| lexeme.class == Class::Comment);
            lexemes.map(|comment| file.span(comment.bytes.clone())).collect()
        };
        if let Some(term) = terms.first_mut() {
            *term = term.with_notes(|notes| {
                notes.before = self.stream.file_of(tokens.start).map_or(vec![], comments);
                let pragmas = self.stream.pragmas.get(&tokens.start).into_iter().flatten();
                notes.directives = pragmas.map(|pragma| Directive::plain(pragma)).collect();
            });
        }
        terms
    }
}

impl Fragment {
    pub(crate) fn of(text: &str) -> Self {
        let has_statements = lex::tokens(text.as_bytes())
            .iter()
            .any(|token| [";", "if", "for", "while", "switch"].contains(&&*token.text));
        if has_statements || text.trim().is_empty() { Self::Statements } else { Self::Expression }
    }
}

/// The text without the indentation that the script gave all its lines.
fn dedented(text: &str) -> String {
    let text = text.trim_start_matches(['\r', '\n']);
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    text.lines().flat_map(|line| [&line[common.min(indent(line))..], "\n"]).collect()
}
