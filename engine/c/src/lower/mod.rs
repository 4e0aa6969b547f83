//! From syntax trees to typed terms.

mod alignment;
mod blocks;
mod cpp;
mod declarations;
mod directives;
mod expressions;
mod generic;
mod idioms;
mod items;
mod literal;
mod literals;
mod loops;
mod statements;
mod types;

pub use blocks::trailing_notes;
pub use cpp::survey;
pub use items::{Globals, Linker, lower_file, lower_items};
pub use literal::{Literal, Role};

use crate::{
    layout::Layout,
    read::{
        lex::Class,
        macros::Token,
        stream::{Origin, Stream},
        syntax::{self, Offsets},
    },
};
use lang_c::{
    ast::{BlockItem, Expression, ExternalDeclaration, Initializer, Statement},
    span::Node,
};
use optitrust_ast::{Diagnostic, Form, Jump, Kind, Name, Opaque, Result, Span, Term, Type, Var};
use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

#[derive(Clone)]
pub enum Binding {
    Var(Var),
    Type(Type),
    /// The value is unknown if it depends on the layout of a record.
    Enumerator(Option<i128>),
    /// A global integer constant of C++, with its value.
    Constant(Var, i128),
    /// Something of C++ that has no term, with a clause that says what it is.
    Beyond(Name),
}

#[derive(Clone, Default)]
pub struct Scope {
    pub names: HashMap<Name, Binding>,
    pub tags: HashMap<Name, Type>,
    /// In a snippet of this scope, a constant is spelled by the macro that it comes from.
    pub keeps_macros: bool,
    /// In C++, the namespace of each of the user's global names, as `a::b::`.
    pub homes: HashMap<Name, Name>,
    /// Those of them that hide a name of the library.
    pub hiding: HashSet<Name>,
    /// The names of enumerations, to which C++ converts no integer.
    pub enumerations: HashSet<Name>,
}

impl Scope {
    /// Later variables hide earlier ones.
    pub fn of(vars: &[Var]) -> Self {
        Self {
            names: vars.iter().map(|var| (var.name().into(), Binding::Var(var.clone()))).collect(),
            ..Self::default()
        }
    }
}

struct Lowerer<'a> {
    stream: &'a Stream,
    /// Of the syntax tree being lowered.
    offsets: Offsets,
    /// The finished globals around a snippet.
    outer: Option<&'a Scope>,
    /// For a `--with` file, the globals of the input, where its code may end up.
    host: Option<&'a Scope>,
    /// The file's scope first.
    scopes: Vec<Scope>,
    linker: &'a mut Linker,
    layout: &'a mut Layout,
    /// The pragmas that change what a declaration means.
    declaring_pragmas: Vec<&'a Name>,
    /// The names and tags that the current item declares at file scope.
    introduced: Vec<Name>,
    /// The labels that the current function may jump to.
    targets: Vec<Name>,
    /// Why the current item cannot be a term.
    refusal: Option<Diagnostic>,
    cpp: cpp::Context,
}

impl<'a> Lowerer<'a> {
    fn new(stream: &'a Stream, linker: &'a mut Linker, layout: &'a mut Layout) -> Self {
        Self {
            stream,
            offsets: Offsets::default(),
            outer: None,
            host: None,
            scopes: vec![Scope::default()],
            linker,
            layout,
            declaring_pragmas: stream
                .pragmas
                .values()
                .flatten()
                .filter(|it| ["weak", "redefine_extname", "omp threadprivate"].iter().any(|kind| it.starts_with(kind)))
                .collect(),
            introduced: vec![],
            targets: vec![],
            refusal: None,
            cpp: cpp::Context::default(),
        }
    }

    fn visible_scopes(&self) -> impl Iterator<Item = &Scope> {
        self.scopes.iter().rev().chain(self.outer)
    }

    fn lookup(&self, name: &str) -> Option<&Binding> {
        self.visible_scopes().find_map(|scope| scope.names.get(name))
    }

    fn at_file_scope(&self) -> bool {
        self.scopes.len() == 1
    }

    fn scope(&mut self) -> &mut Scope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    fn bind(&mut self, name: Name, binding: Binding) {
        let binding =
            if self.is_cpp() && self.at_file_scope() { self.cpp_binding(&name, binding) } else { Some(binding) };
        if self.at_file_scope() {
            self.introduced.push(name.clone());
        }
        self.scope().names.extend(binding.map(|binding| (name, binding)));
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let lowered = lower(self);
        self.scopes.pop();
        lowered
    }

    fn tokens<T>(&self, node: &Node<T>) -> Range<usize> {
        self.offsets.tokens(node.span)
    }

    fn first_token<T>(&self, node: &Node<T>) -> &'a Token {
        &self.stream.tokens[self.tokens(node).start]
    }

    fn span(&self, tokens: &Range<usize>) -> Option<Span> {
        self.stream.locate(tokens).map(|(span, _)| span)
    }

    /// The bytes that spell just these tokens, wherever in the function they are copied to.
    fn exact_span(&self, tokens: &Range<usize>) -> Option<Span> {
        let (span, is_exact) = self.stream.locate(tokens)?;
        (is_exact && self.stream.file_of(tokens.start)?.is_self_contained(&(span.start..span.end))).then_some(span)
    }

    fn placed(&self, term: Term, tokens: &Range<usize>) -> Term {
        match self.exact_span(tokens) {
            Some(span) => term.with_span(Some(span), true),
            None => term.with_span(self.span(tokens), false),
        }
    }

    fn refuse(&mut self, token: usize, reason: impl Into<String>) {
        let refusal = Diagnostic::refused(reason);
        let span = self.span(&(token..token + 1));
        self.refusal.get_or_insert(span.into_iter().fold(refusal, |refusal, span| refusal.label(&span, "here")));
    }

    /// The variables that the tokens may name.
    fn mentions(&self, tokens: &Range<usize>) -> Vec<(usize, Var)> {
        let is_member = |at: usize| at > tokens.start && (self.stream.is(at - 1, ".") || self.stream.is(at - 1, "->"));
        let named = |at: usize| match self.resolve(at) {
            Some(Binding::Var(var)) if !is_member(at) => Some((at, var.clone())),
            _ => None,
        };
        tokens.clone().filter_map(named).collect()
    }

    /// Records the variables of an operand that is not evaluated.
    fn measure(&mut self, tokens: &Range<usize>) {
        for (at, var) in self.mentions(tokens) {
            self.layout.measured.extend(self.span(&(at..at + 1)).map(|span| ((&span).into(), var)));
        }
    }

    /// Describes the tokens by their words alone, which errs on the side of more effects.
    fn describe(&self, what: &'static str, tokens: &Range<usize>) -> Opaque {
        let has = |word| tokens.clone().any(|at| self.stream.is(at, word));
        let mut mentions: Vec<Var> = self.mentions(tokens).into_iter().map(|(_, var)| var).collect();
        mentions.sort();
        mentions.dedup();
        let is_label = |at: usize| {
            let starts_statement =
                at == tokens.start || [";", "{", "}", ")", ":", "else"].contains(&&*self.stream.tokens[at - 1].text);
            let is_name = self.stream.tokens[at].class == Class::Word && !self.stream.is(at, "default");
            is_name && starts_statement && self.stream.is(at + 1, ":")
        };
        let own_break = self.stream.is(tokens.start, "switch");
        let jumps =
            [("break", Jump::Break), ("continue", Jump::Continue), ("return", Jump::Return), ("goto", Jump::Goto)];
        let jumps = jumps.into_iter().filter(|(word, jump)| has(word) && !(own_break && *jump == Jump::Break));
        Opaque {
            what,
            form: Form::Other,
            mentions,
            declares: vec![],
            inert: false,
            jumps: jumps.map(|(_, jump)| jump).collect(),
            // A copy of a `static` variable would be another variable.
            has_labels: has("goto") || has("static") || tokens.clone().any(is_label),
            text: self.text_with_pragmas(tokens).into(),
            string: None,
        }
    }

    fn text_with_pragmas(&self, tokens: &Range<usize>) -> String {
        let (mut text, mut start) = (String::new(), tokens.start);
        for (&at, pragmas) in self.stream.pragmas.range(tokens.clone()).filter(|(at, _)| **at > tokens.start) {
            text.push_str(&self.stream.text(&(start..at)));
            text.extend(pragmas.iter().map(|pragma| format!(" _Pragma({pragma:?}) ")));
            start = at;
        }
        text + &self.stream.text(&(start..tokens.end))
    }

    fn opaque(&self, what: &'static str, tokens: &Range<usize>, ty: Type) -> Term {
        self.opaque_as(Form::Other, what, tokens, ty)
    }

    fn opaque_as(&self, form: Form, what: &'static str, tokens: &Range<usize>, ty: Type) -> Term {
        Term::new(Kind::Opaque(Opaque { form, ..self.describe(what, tokens) }), ty)
    }

    fn inert(&self, what: &'static str, tokens: &Range<usize>, ty: Type) -> Term {
        let opaque = Opaque { inert: true, jumps: vec![], has_labels: false, ..self.describe(what, tokens) };
        Term::new(Kind::Opaque(opaque), ty)
    }

    fn parse(
        &mut self,
        tokens: Range<usize>,
        around: (&str, &str),
    ) -> std::result::Result<ExternalDeclaration, syntax::Unparsed> {
        let is_typedef = |name: &str| matches!(self.lookup(name), Some(Binding::Type(_)));
        let (parsed, offsets) = syntax::parse(self.stream, tokens, around, &is_typedef)?;
        self.offsets = offsets;
        Ok(parsed)
    }
}

/// What a piece of C outside any file is read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Fragment {
    Expression,
    Statements,
    /// The result is a cast to the type.
    Type,
}

/// The value of an integer constant expression that names nothing.
pub fn constant(tokens: Vec<Token>) -> Option<i128> {
    lower_fragment(tokens, Fragment::Expression, &Globals::default(), Scope::default()).ok()?.constant_value()
}

pub fn lower_fragment(tokens: Vec<Token>, fragment: Fragment, globals: &Globals, visible: Scope) -> Result<Term> {
    let mut stream = Stream { dialect: globals.dialect.clone(), ..Stream::default() };
    tokens.into_iter().for_each(|token| stream.push(token, Origin { file: None, epoch: 0, is_exact: false }));
    stream.respell_keywords();
    let (mut linker, mut layout) = (Linker::default(), Layout::default());
    let mut lowerer = Lowerer::new(&stream, &mut linker, &mut layout);
    lowerer.outer = Some(&globals.scope);
    lowerer.scopes.push(visible);
    let (around, noun) = match fragment {
        Fragment::Expression => (("int __value = (", ");"), "a C expression"),
        Fragment::Statements => (("void __function(void) {", "}"), "a list of C statements"),
        Fragment::Type => (("void __function(void) { (", ") 0; }"), "a C type"),
    };
    let depths = stream.tokens.iter().scan(0, |depth, token| {
        *depth += crate::read::stream::nesting(token);
        Some(*depth)
    });
    let is_balanced = depths.min().unwrap_or(0) >= 0;
    let parsed = lowerer.parse(0..stream.tokens.len(), around).ok().filter(|_| is_balanced);
    let term = parsed.and_then(|parsed| lowerer.fragment(&parsed, fragment));
    match (term, lowerer.refusal) {
        (Some(term), None) => Ok(term),
        (_, Some(refusal)) => Err(Diagnostic::unusable(refusal.message)),
        (None, None) => Err(Diagnostic::unusable(format!("it is not {noun}"))),
    }
}

impl Lowerer<'_> {
    fn fragment(&mut self, parsed: &ExternalDeclaration, fragment: Fragment) -> Option<Term> {
        let items = match parsed {
            ExternalDeclaration::Declaration(declaration) => {
                let initialiser = &declaration.node.declarators.first()?.node.initializer.as_ref()?.node;
                let Initializer::Expression(expression) = initialiser else { return None };
                return Some(self.value(expression));
            }
            ExternalDeclaration::FunctionDefinition(function) => match &function.node.statement.node {
                Statement::Compound(items) => items,
                _ => return None,
            },
            ExternalDeclaration::StaticAssert(_) => return None,
        };
        if fragment == Fragment::Statements {
            return Some(Term::seq(items.iter().flat_map(|item| self.block_item(item)).collect()));
        }
        let BlockItem::Statement(Node { node: Statement::Expression(Some(cast)), .. }) = &items.first()?.node else {
            return None;
        };
        let Expression::Cast(cast) = &cast.node else { return None };
        Some(Term::new(Kind::Cast(Term::int(0)), self.type_name(&cast.node.type_name)))
    }
}
