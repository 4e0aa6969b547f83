//! The top-level items of a file, and the names that files share.

use super::{Binding, Literal, Lowerer, Scope, blocks::Block, declarations::has_class};
use crate::{
    Dialect,
    layout::{Layout, bytes},
    read::{
        cpp::outline::Home,
        lex::Class,
        stream::{INPUT, Stream},
        syntax::{self, Item, attributes},
    },
};
use lang_c::{ast::*, span::Node};
use optitrust_ast::{Diagnostic, Form, Function, Kind, Name, Record, Storage, Term, Type, TypeKind, Var};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

/// What is known of the whole program: the input and its `--with` files.
#[derive(Clone, Default)]
pub struct Linker {
    pub externals: HashMap<Name, Var>,
    /// Functions and objects that one file keeps to itself.
    pub internals: HashSet<Var>,
    pub undeclared: HashMap<Name, Var>,
    pub records: HashMap<String, Arc<Record>>,
    pub definitions: HashMap<Var, Term>,
    /// The clauses on prototypes, as functions.
    pub contracts: HashMap<Var, Term>,
    /// The lane and the number of lanes for each `typedef` name, unless it also names another unusual type.
    pub vectors: HashMap<Name, Option<(Type, i128)>>,
    pub library: HashSet<Var>,
    /// Functions that another file may define otherwise.
    pub weak: HashSet<Var>,
    /// Declared with `alias` or an assembler name.
    pub aliases: HashSet<Var>,
    /// Why a function has no term.
    pub refusals: HashMap<Name, Diagnostic>,
    /// The same for the functions of C++ that have no variable either.
    pub set_aside: BTreeMap<Name, Diagnostic>,
    /// Those of them that have loops.
    pub with_loops: HashSet<Name>,
    /// In C++, the namespace of each external.
    pub homes: HashMap<Name, Name>,
    /// Set if the files are lowered for the prover.
    pub literal: Option<Literal>,
}

impl Linker {
    pub fn is_linked(&self, var: &Var) -> bool {
        self.internals.contains(var) || self.externals.get(var.name()) == Some(var)
    }
}

/// One file's own names.
#[derive(Clone, Default)]
pub struct Globals {
    pub scope: Scope,
    pub dialect: Dialect,
    /// The tokens of the user's items that declare a name or tag, in order.
    pub declarations: HashMap<Name, Vec<Range<usize>>>,
    /// The first token of the first item that declares a name, also in a system header.
    pub first_declared: HashMap<Name, usize>,
    /// In C++, the blocks round each of the user's items, by its first token.
    pub homes: HashMap<usize, Home>,
}

/// The items that the file itself spells, and its names.
pub fn lower_file(
    stream: &Stream,
    linker: &mut Linker,
    layout: &mut Layout,
    host: Option<&Globals>,
) -> (Term, Globals) {
    let mut lowerer = Lowerer::new(stream, linker, layout);
    lowerer.host = host.map(|host| &host.scope);
    let (mut block, mut globals, items) = (Block::default(), Globals::default(), syntax::items(stream));
    lowerer.start_file(&items);
    for item in items {
        let file = stream.origins[item.tokens.start].file;
        let terms = if item.tokens.len() == 1 { vec![] } else { lowerer.item(&item) };
        for name in lowerer.introduced.drain(..) {
            globals.first_declared.entry(name.clone()).or_insert(item.tokens.start);
            if file.is_some() {
                globals.declarations.entry(name).or_default().push(item.tokens.clone());
            }
        }
        if let Some(span) = lowerer.span(&item.tokens).filter(|_| file == Some(INPUT)) {
            lowerer.layout.items.insert((&span).into(), item.tokens.clone());
            globals.homes.extend(item.home.opening.map(|_| (item.tokens.start, item.home)));
            lowerer.append(&mut block, terms, item.tokens);
        }
    }
    let source = &stream.files[INPUT];
    let root = Term::seq(lowerer.finish(block)).with_span(Some(source.span(0..source.source.bytes.len())), true);
    (root, Globals { scope: lowerer.scopes.swap_remove(0), dialect: stream.dialect.clone(), ..globals })
}

/// Items that a step adds to a file.
pub struct Added {
    /// The tokens, terms and new names of each.
    pub items: Vec<(Range<usize>, Vec<Term>, Vec<Name>)>,
    pub scope: Scope,
}

/// The items from the token `first` on, in the scope `own` inside the file's.
pub fn lower_items(
    stream: &Stream,
    first: usize,
    linker: &mut Linker,
    layout: &mut Layout,
    outer: &Scope,
    own: Scope,
) -> optitrust_ast::Result<Added> {
    let mut lowerer = Lowerer::new(stream, linker, layout);
    (lowerer.outer, lowerer.scopes) = (Some(outer), vec![own]);
    let (mut items, mut end) = (vec![], first);
    for item in syntax::items(stream).into_iter().filter(|item| item.tokens.start >= first) {
        end = item.tokens.end;
        if item.tokens.len() == 1 {
            continue;
        }
        let known = lowerer.linker.refusals.clone();
        let terms = lowerer.item(&item);
        let mut refusals = lowerer.linker.refusals.iter().filter(|(name, _)| !known.contains_key(*name));
        let reason = lowerer.refusal.take().or_else(|| refusals.next().map(|(_, reason)| reason.clone()));
        if reason.is_some() || lowerer.introduced.is_empty() {
            let labels = reason.as_ref().map_or(vec![], |reason| reason.labels.clone());
            let message = reason.map_or("this is not a C definition".into(), |reason| reason.message);
            let message = message.rsplit("beyond the tool: ").next().unwrap_or_default();
            let error = Diagnostic { labels, ..Diagnostic::unusable(format!("cannot read the code: {message}")) };
            return Err(lowerer
                .span(&item.tokens)
                .iter()
                .fold(error, |error, span| error.label(&span.first_line(), "in this")));
        }
        items.push((item.tokens, terms, std::mem::take(&mut lowerer.introduced)));
    }
    if end < stream.tokens.len() {
        return Err(Diagnostic::unusable("cannot read the code: it does not end with `;` or a function's `}`"));
    }
    Ok(Added { items, scope: lowerer.scopes.swap_remove(0) })
}

impl Lowerer<'_> {
    /// Declares what the compiler knows without a declaration.
    pub(super) fn start_file(&mut self, items: &[Item]) {
        for (name, signed) in [("__int128_t", true), ("__uint128_t", false)] {
            let int = optitrust_ast::IntType {
                bits: 128,
                signed,
                name: if signed { "__int128" } else { "unsigned __int128" },
            };
            self.introduced.push(name.into());
            self.scope().names.insert(name.into(), Binding::Type(int.into()));
        }
        if self.is_cpp() {
            self.start_cpp_file(items);
        }
    }

    pub(super) fn plain_item(&mut self, item: &Item) -> Option<Vec<Term>> {
        if let Some(body) = item.body {
            return self.function(&item.tokens, body).map(|function| vec![function]);
        }
        let ExternalDeclaration::Declaration(declaration) = self.parse(item.tokens.clone(), ("", "")).ok()? else {
            return None;
        };
        Some(self.declaration(&declaration.node, &item.tokens))
    }

    pub(super) fn item(&mut self, item: &Item) -> Vec<Term> {
        self.refusal = None;
        let terms = if self.is_cpp() { self.cpp_item(item) } else { self.plain_item(item) };
        let (form, what) = if item.body.is_some() {
            (Form::Other, "a function beyond the tool")
        } else {
            (Form::Declaration, "a declaration")
        };
        let is_printed = self.stream.origins[item.tokens.start].file == Some(INPUT) || self.outer.is_some();
        let opaque =
            || is_printed.then(|| self.placed(self.opaque_as(form, what, &item.tokens, Type::void()), &item.tokens));
        terms.unwrap_or_else(|| Vec::from_iter(opaque()))
    }

    fn function(&mut self, tokens: &Range<usize>, body: usize) -> Option<Term> {
        let is_users = self.stream.file_of(body).is_some();
        if is_users && self.is_cpp() {
            self.check_features(body..tokens.end);
            self.note_placed_names();
        }
        let whole = (is_users && self.refusal.is_none()).then(|| self.parse(tokens.clone(), ("", "")));
        let whole = whole.and_then(|parsed| {
            parsed.map_err(|failure| self.explain_failure(tokens.clone(), failure.token, failure.reason)).ok()
        });
        let parsed = whole.or_else(|| self.parse(tokens.start..body, ("", "{}")).ok());
        let Some(ExternalDeclaration::FunctionDefinition(Node { node, .. })) = parsed else {
            let name = (tokens.start..body)
                .rfind(|&at| self.stream.is(at + 1, "(") && self.stream.tokens[at].class == Class::Word);
            return self.give_up(&self.stream.tokens[name.filter(|_| !self.is_cpp())?].text);
        };
        let of_body = self.refusal.take();
        let base = self.declaration_type(&node.specifiers);
        let declared = self.declarator(base, Some(&node.declarator));
        let (name, token) = declared.name?;
        if self.is_cpp() && self.refusal.is_some() {
            return None;
        }
        self.refusal = of_body.or(self.refusal.take());
        let var = self.linked(
            name.clone(),
            token,
            declared.ty.clone(),
            &node.specifiers,
            &attributes(self.stream, tokens.start..body),
        );
        self.bind(name.clone(), Binding::Var(var.clone()));
        if !is_users {
            return None;
        }
        self.linker.library.remove(&var);
        if !self.is_literal() {
            self.check_preprocessing(tokens);
        }
        let (None, Statement::Compound(items)) = (&self.refusal, &node.statement.node) else {
            return self.give_up(&name);
        };
        let jumps = tokens.clone().filter(|&at| self.stream.is(at, "goto") || self.stream.is(at, "&&"));
        self.targets = jumps.map(|at| self.stream.tokens[at + 1].text.clone()).collect();
        self.cpp.result =
            if let TypeKind::Function(own) = declared.ty.kind() { Some(own.result.clone()) } else { None };
        let (params, body) = self.scoped(|this| {
            (this.parameters(declared.params, &node.declarations), this.braced(items, &(body..tokens.end)))
        });
        if self.refusal.is_some() {
            return self.give_up(&name);
        }
        let function = Function { is_static: self.linker.internals.contains(&var), var: var.clone(), params, body };
        let term = self.headed(Term::statement(Kind::Function(function)), tokens, &node.statement);
        let term = term.with_span(self.span(tokens), self.stream.locate(tokens).is_some_and(|(_, is_exact)| is_exact));
        let term =
            if self.stream.dialect.wraps && !self.is_literal() { crate::wrapping::explicit(&term) } else { term };
        if self.is_cpp() {
            self.check_cpp_function(&term);
            if self.refusal.is_some() {
                return self.give_up(&name);
            }
        }
        if agree(var.ty(), &declared.ty) {
            self.linker.definitions.entry(var).or_insert(term.clone());
        }
        Some(term)
    }

    fn give_up(&mut self, name: &Name) -> Option<Term> {
        let refusal = match self.refusal.take()? {
            refusal if self.is_cpp() => super::cpp::beyond_the_tool(name, refusal),
            refusal => refusal
                .context(format!("`{name}` is valid C beyond the tool"))
                .help("move the loops to a function of their own"),
        };
        self.linker.refusals.entry(name.clone()).or_insert(refusal);
        None
    }

    /// Declares the parameters, with the types that an old-style definition gives them afterwards.
    fn parameters(&mut self, mut params: Vec<Var>, declarations: &[Node<Declaration>]) -> Vec<Var> {
        for param in &params {
            self.bind(param.name().into(), Binding::Var(param.clone()));
        }
        for declaration in declarations {
            let base = self.declaration_type(&declaration.node.specifiers);
            for declarator in &declaration.node.declarators {
                let declared = self.declarator(base.clone(), Some(&declarator.node.declarator));
                let typed = self.parameter(declared);
                params.iter_mut().filter(|param| param.name() == typed.name()).for_each(|param| *param = typed.clone());
            }
        }
        params
    }

    /// Refuses a function whose text could not be put together again. Printing moves a function's `#define`s to
    /// its start and its `#undef`s to its end, so each of those names must have one meaning in it.
    fn check_preprocessing(&mut self, tokens: &Range<usize>) {
        let (origins, macros) = (&self.stream.origins, &self.stream.macros);
        let file = origins[tokens.start].file;
        if let Some(at) = tokens.clone().find(|&at| origins[at].file != file) {
            return self.refuse(at.saturating_sub(1), "it has an `#include` inside it");
        }
        if let Some(at) = tokens.clone().find(|&at| !origins[at].is_exact) {
            return self.refuse(at, "the tool cannot follow how the preprocessor expands this line");
        }
        let Some((file, span)) = self.stream.file_of(tokens.start).zip(self.span(tokens)) else { return };
        let mut defined = vec![];
        for line in file.definitions_in(&bytes(&span)) {
            let [keyword, name, ..] = &file.directive(line)[..] else { continue };
            let defines = &*keyword.text == "define";
            let is_redefined = defines
                && (defined.contains(&name.text) || macros.at(&name.text, origins[tokens.start].epoch).is_some());
            let in_condition = |it: &crate::read::stream::Conditional| {
                it.branches.iter().flat_map(|it| &it.condition).any(|it| it.contains(&*name.text))
            };
            let is_function_like =
                macros.at(&name.text, origins[tokens.end - 1].epoch).is_some_and(|it| it.params.is_some());
            let is_also_a_name = tokens
                .clone()
                .any(|at| self.stream.is(at, &name.text) && (!is_function_like || self.stream.is(at + 1, "(")));
            if is_redefined
                || is_also_a_name
                    && self.stream.tokens[tokens.clone()].iter().any(|it| it.text == name.text && it.frames.is_empty())
                || file.conditionals_in(&bytes(&span)).any(in_condition)
            {
                let refusal = Diagnostic::refused(format!("`{}` has more than one meaning in it", name.text));
                self.refusal.get_or_insert(refusal.label(&file.span(line.clone()), "changed here"));
            }
            defined.push(name.text.clone());
        }
    }

    /// The function or global object of this name, which all its declarations share.
    pub(super) fn linked(
        &mut self,
        name: Name,
        token: usize,
        ty: Type,
        specifiers: &[Node<DeclarationSpecifier>],
        attributes: &[&str],
    ) -> Var {
        let storage = match ty.kind() {
            TypeKind::Function(_) => Storage::Function,
            _ if self.is_thread_local(&name, specifiers) => Storage::ThreadLocal,
            _ => Storage::Static,
        };
        let fresh = Var::new(&name, ty, storage, self.span(&(token..token + 1)));
        let home = &self.cpp.home;
        let is_private = has_class(specifiers, StorageClassSpecifier::Static) || home.is_private;
        // In C++ so is a constant, and another file's function of the same name may be another function.
        let is_constant =
            fresh.ty().cell().qualifiers.constant && !has_class(specifiers, StorageClassSpecifier::Extern);
        let is_another = self.linker.externals.get(&name).is_some_and(|other| {
            self.linker.homes.get(&name) != Some(&home.namespace)
                || !super::cpp::is_same_declaration(other.ty(), fresh.ty())
        });
        let var = match self.scopes[0].names.get(&name).filter(|_| !self.hides_library(&name)).cloned() {
            Some(Binding::Var(known) | Binding::Constant(known, _)) => {
                self.check_redeclaration(&known, fresh.ty());
                known
            }
            _ if is_private || self.is_cpp() && (is_constant || is_another && self.host.is_some()) => {
                self.linker.internals.insert(fresh.clone());
                fresh
            }
            _ if self.is_cpp() && is_another => {
                self.linker.homes.insert(name.clone(), self.cpp.home.namespace.clone());
                self.linker.externals.insert(name, fresh.clone());
                fresh
            }
            _ => {
                self.linker.homes.entry(name.clone()).or_insert(self.cpp.home.namespace.clone());
                self.linker.externals.entry(name).or_insert(fresh).clone()
            }
        };
        let is_rebound = ["weak", "redefine_extname"].iter().any(|kind| self.is_in_pragma(kind, var.name()));
        let has = |names: &[&str]| is_rebound || attributes.iter().any(|attribute| names.contains(attribute));
        if self.stream.file_of(token).is_none() && !is_rebound {
            if var.span().is_none()
                && !self.linker.weak.contains(&var)
                && self.stream.dialect.knows(var.name())
                && !self.linker.definitions.contains_key(&var)
                && !self.linker.refusals.contains_key(var.name())
            {
                self.linker.library.insert(var.clone());
            }
        } else if has(&["alias", "weakref", "asm"]) && storage != Storage::Function {
            self.linker.aliases.insert(var.clone());
        } else if has(&["weak", "weakref", "alias", "ifunc", "asm"]) {
            self.linker.library.remove(&var);
            self.linker.weak.insert(var.clone());
        }
        var
    }
}

/// Whether a definition takes and returns what the first declaration, perhaps in another file, says.
fn agree(declared: &Type, defined: &Type) -> bool {
    match (declared.kind(), defined.kind()) {
        (TypeKind::Function(ours), TypeKind::Function(theirs)) => {
            let same_params = ours.params.len() == theirs.params.len()
                && ours.params.iter().zip(&theirs.params).all(|(a, b)| agree(a, b));
            agree(&ours.result, &theirs.result) && (same_params || ours.variadic || theirs.variadic)
        }
        _ => declared.same_as(defined) || declared.is_pointer() && defined.is_pointer(),
    }
}
