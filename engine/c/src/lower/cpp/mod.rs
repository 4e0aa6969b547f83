//! The C++ that is C in another spelling. Whatever needs more is kept as it is, and its name refuses those who use it.
//!
//! A file is lowered twice. The survey finds the names that stand for two things, and the expressions whose types only
//! the compiler knows. So the second time each name that is left has one meaning in the whole file, in whichever
//! namespace it is declared, and no type is a guess.

mod calls;
mod features;
mod initialisers;
mod names;
mod order;

pub(super) use initialisers::may_be_a_variable;
pub(super) use names::is_same_declaration;

use super::{Binding, Linker, Lowerer};
use crate::{
    layout::Layout,
    read::{
        cpp::outline::{Home, declarators, declared_names},
        stream::Stream,
        syntax::{self, Item},
    },
};
use optitrust_ast::{Diagnostic, Form, Kind, Name, Term, Type, has_word};
use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

/// What lowering keeps for C++.
#[derive(Default)]
pub(super) struct Context {
    /// That of the current item.
    pub home: Home,
    /// The current item's tokens.
    item: Range<usize>,
    /// The current function's result.
    pub result: Option<Type>,
    /// The type that a braced value gets where it stands.
    pub expected: Option<Type>,
    /// The variable whose initialiser is being lowered.
    pub initialised: Option<optitrust_ast::Var>,
    /// The variables that references have been bound to.
    referents: Vec<optitrust_ast::Var>,
    /// The current item declares a function that takes its references as copies.
    pub copies_references: bool,
    /// The headings of the user's operators.
    operators: Vec<Range<usize>>,
    survey: Survey,
}

/// What the first lowering finds. See [`crate::read::cpp::Facts`].
#[derive(Default)]
pub struct Survey {
    pub clashes: HashMap<Name, Name>,
    pub take_copies: HashSet<Name>,
    pub questions: Vec<Range<usize>>,
}

pub fn survey(stream: &Stream) -> Survey {
    let (mut linker, mut layout) = (Linker::default(), Layout::default());
    let mut lowerer = Lowerer::new(stream, &mut linker, &mut layout);
    let items = syntax::items(stream);
    lowerer.start_file(&items);
    items.iter().filter(|item| item.tokens.len() > 1).for_each(|item| {
        lowerer.refusal = None;
        lowerer.cpp_item(item);
        lowerer.introduced.clear();
    });
    lowerer.cpp.survey
}

impl Lowerer<'_> {
    pub(super) fn is_cpp(&self) -> bool {
        self.stream.dialect.is_cpp
    }

    fn is_survey(&self) -> bool {
        self.stream.cpp.types.is_none()
    }

    pub(super) fn start_cpp_file(&mut self, items: &[Item]) {
        for name in ["wchar_t", "char8_t", "char16_t", "char32_t"] {
            self.scope().names.insert(name.into(), Binding::Type(optitrust_ast::TypeKind::Other(name.into()).into()));
        }
        let headings = items.iter().map(|item| item.tokens.start..item.body.unwrap_or(item.tokens.end));
        let is_operator = |heading: &Range<usize>| {
            let mut outside = heading.clone().take_while(|at| !self.stream.is(*at, "{"));
            self.stream.file_of(heading.start).is_some() && outside.any(|at| self.stream.is(at, "operator"))
        };
        self.cpp.operators = headings.filter(is_operator).collect();
    }

    /// The terms of an item, or `None` if it has none of its own and stays as it is.
    pub(super) fn cpp_item(&mut self, item: &Item) -> Option<Vec<Term>> {
        let (stream, tokens) = (self.stream, &item.tokens);
        (self.cpp.home, self.cpp.item) = (item.home.clone(), tokens.clone());
        if stream.file_of(tokens.start).is_none() {
            let is_plain = item.home.namespace.is_empty() && !stream.is_any(tokens.start, &["template", "using"]);
            return is_plain.then(|| self.plain_item(item)).flatten();
        }
        if stream.is_any(tokens.start, &["using", "namespace"]) && !stream.is(tokens.start + 2, "=") {
            self.note_using(tokens.start);
            return None;
        }
        // As in `void a::f() {`.
        if let Some(name) = declarators(stream, tokens).first().map(|at| &stream.tokens[*at])
            && let Some(home) = name.qualifier.as_ref().and(self.home_of(&name.text))
        {
            self.cpp.home.namespace = home.clone();
        }
        let known = self.introduced.len();
        let first = declarators(stream, tokens).first().map(|at| &stream.tokens[*at].text);
        self.cpp.copies_references = first.is_some_and(|name| stream.cpp.take_copies.contains(name));
        self.check_features(tokens.start..item.body.unwrap_or(tokens.end));
        let terms = self.refusal.is_none().then(|| self.plain_item(item)).flatten();
        let has_heading = item.body.is_some() && self.introduced.len() > known;
        if terms.is_some() && self.refusal.is_none() || has_heading || stream.is(tokens.start, "static_assert") {
            return terms;
        }
        self.set_aside(item, known);
        None
    }

    /// Makes the names of an item that is beyond the tool refuse their users.
    fn set_aside(&mut self, item: &Item, known: usize) {
        let stream = self.stream;
        self.explain_failure(item.tokens.clone(), item.tokens.start, "its syntax is beyond the parser".into());
        let Some(refusal) = self.refusal.take() else { return };
        let clause = match refusal.message.strip_prefix("it ") {
            Some(clause) => clause.into(),
            None => format!("is beyond the tool: {}", refusal.message),
        };
        let names = declared_names(stream, &item.tokens).into_iter().map(|at| stream.tokens[at].text.clone());
        for name in Vec::from_iter(self.introduced[known..].iter().cloned().chain(names)) {
            self.bind_beyond(name, clause.as_str().into());
        }
        let members = item.tokens.clone().filter(|at| item.body.is_none() && self.is_member_definition(*at));
        for at in Vec::from_iter(members) {
            self.refusal = None;
            self.refuse(at, "it is a member of a class");
            self.keep_refusal(at);
        }
        self.refusal = Some(refusal);
        if let Some(name) = declarators(stream, &item.tokens).first().filter(|_| item.body.is_some()) {
            self.keep_refusal(*name);
        }
    }

    fn is_member_definition(&self, at: usize) -> bool {
        let stream = self.stream;
        stream.tokens[at].is_name()
            && stream.is(at + 1, "(")
            && (stream.closing(at + 1) + 1..self.cpp.item.end)
                .find(|next| !stream.is_any(*next, &["const", "noexcept", "override", "final"]))
                .is_some_and(|next| stream.is(next, "{"))
    }

    fn keep_refusal(&mut self, name: usize) {
        let stream = self.stream;
        let body = (name..self.cpp.item.end).find(|at| stream.is(*at, "{")).map_or(0..0, |at| at..stream.closing(at));
        let has_loop = body.into_iter().any(|at| stream.is_any(at, &["for", "while"]));
        if let Some(refusal) = self.refusal.take() {
            let name = &stream.tokens[name].text;
            self.linker.with_loops.extend(has_loop.then(|| name.clone()));
            self.linker.set_aside.entry(name.clone()).or_insert(beyond_the_tool(name, refusal));
        }
    }

    /// Refuses what the terms of a function would not show, and notes whether its references are as good as copies.
    pub(super) fn check_cpp_function(&mut self, function: &Term) {
        let declared = function.descendants().flat_map(Term::declared);
        let references = Vec::from_iter(declared.filter(|var| var.is_reference()));
        for part in function.descendants() {
            let Kind::Opaque(opaque) = part.kind() else { continue };
            let hides = |var: &&&optitrust_ast::Var| {
                opaque.form != Form::Directive && opaque.mentions.contains(var) || opaque.declares.contains(var)
            };
            if let Some(var) = references.iter().find(hides) {
                let refusal = Diagnostic::refused(format!("it uses the reference `{var}` in {}", opaque.what));
                self.refusal.get_or_insert(refusal.at(part, "here"));
            }
        }
        // A private copy is one of what the reference refers to.
        let pragmas = self.stream.pragmas.range(self.cpp.item.start + 1..self.cpp.item.end);
        for (at, pragma) in pragmas.flat_map(|(at, pragmas)| pragmas.iter().map(move |pragma| (*at, pragma))) {
            let pragma = self.expanded(pragma, at);
            let copies_all = ["task", "taskloop", "target", "acc"].iter().any(|word| has_word(&pragma, word))
                || ["( private", "( firstprivate"].iter().any(|kind| pragma.contains(kind));
            if let Some(var) = references.iter().find(|var| copies_all || has_word(&pragma, var.name())) {
                self.refuse(at, format!("it has a pragma that may copy the reference `{var}`"));
            }
        }
        if self.is_survey() && self.refusal.is_none() && self.can_take_copies(function) {
            self.cpp.survey.take_copies.extend(function.as_function().map(|own| own.var.name().into()));
        }
    }

    /// The compiler's type for an expression that is a number; `None` in the survey, and if it refuses the function.
    fn compilers_type(&mut self, tokens: &Range<usize>) -> Option<Type> {
        let Some(types) = &self.stream.cpp.types else {
            self.cpp.survey.questions.extend(self.stream.file_of(tokens.start).map(|_| tokens.clone()));
            return None;
        };
        let ty = types.get(tokens).cloned().flatten();
        if ty.is_none() {
            let text = self.stream.text(tokens);
            self.refuse(tokens.start, format!("it needs the type of `{text}`, which the compiler does not confirm"));
        }
        ty
    }

    /// The type of an expression itself. C makes an `int` of a `bool`, a character or the operands of `?:`.
    pub(super) fn own_type(&mut self, value: &Term, tokens: &Range<usize>) -> Type {
        let ty = value.ty();
        let is_declared = match value.kind() {
            Kind::Get(place) => !initialisers::is_bit_field(place),
            kind => (value.is_place() || matches!(kind, Kind::Cast(_))) && !initialisers::is_bit_field(value),
        };
        let may_be_array =
            matches!(value.kind(), Kind::Conditional(..) | Kind::Binary(optitrust_ast::BinOp::Comma, ..))
                && value.children().iter().any(|part| part.ty().is_array());
        match () {
            () if !self.is_cpp() || is_declared => ty.clone(),
            () if may_be_array => Type::unknown(),
            () if ty.is_arithmetic() => {
                self.compilers_type(tokens).filter(|theirs| !theirs.same_as(ty)).unwrap_or_else(|| ty.clone())
            }
            () => ty.clone(),
        }
    }
}

pub(super) fn beyond_the_tool(function: &str, refusal: Diagnostic) -> Diagnostic {
    refusal
        .context(format!("`{function}` is C++ beyond the tool"))
        .help("move the loops to a function of their own that takes numbers, pointers and plain structures")
}
