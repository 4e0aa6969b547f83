//! C to terms and back. Internal to OptiTrust: this API may change in any release.
//!
//! `build` says how the file is compiled; `read` gets the tokens from that compiler and ties them to the source;
//! `lower` parses them and makes terms, noting their `layout`; `print` copies the source wherever it still spells a
//! term, and writes the rest.

mod build;
mod insert;
mod layout;
mod lower;
mod machine;
mod prelude;
mod print;
mod read;
mod unseen;
mod wrapping;

pub use build::{Build, Dialect, Flags, Request, Target, is_cpp, is_cpp_compiler};
pub use lower::Role;
pub use machine::{FloatControl, controls_floats};
pub use print::{show, show_type};
pub use read::{compiler::read_source, lex};
pub use unseen::Measurement;

use layout::Layout;
use lower::{Binding, Fragment, Globals, Linker};
use optitrust_ast::{Diagnostic, Name, Result, SourceFile, Span, Term, Type, Var};
use print::Mode;
use read::{
    lex::Lexeme,
    macros::Epoch,
    stream::{INPUT, Stream},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Enough for the deepest nesting that the limits let through, in a build without optimisation.
const STACK_BYTES: usize = 256 << 20;

const KEYWORDS: &str = "alignas alignof asm auto bool break case char const constexpr continue default do double else \
    enum extern false float for goto if inline int long nullptr register restrict return short signed sizeof static \
    static_assert struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while";

/// The start of each name that an output adds outside its functions.
pub const PREFIX: &str = "ot_";

/// A call of this with one argument is printed with its own type as the second.
pub const CONVERT_VECTOR: &str = "__builtin_convertvector";

/// What rewritten functions need before them. The printer adds helpers, vector types and pins by itself.
#[derive(Clone, Debug, Default)]
pub struct Prelude {
    /// System headers, such as `stdlib.h`. One that the file includes early enough is not included again.
    pub includes: BTreeSet<String>,
    /// Lines of C, printed as they are before the first rewritten function.
    pub declarations: Vec<String>,
    /// Pragmas that must also precede each function into which a rewritten one may be inlined.
    pub pragmas: Vec<String>,
    /// The helpers that the file has from an earlier run. They suit every build, so nothing about them is pinned.
    pub known_helpers: BTreeSet<String>,
    /// Definitions that follow those of the vector types.
    pub templates: Vec<Template>,
}

/// C in which `@0`, `@1` and so on stand for the names of some types.
#[derive(Clone, Debug)]
pub struct Template {
    pub text: String,
    pub types: Vec<optitrust_ast::Type>,
}

/// A C file as terms.
#[derive(Clone)]
pub struct Unit {
    pub source: Arc<SourceFile>,
    /// A `Seq` of the file's own top-level items.
    pub root: Term,
    path: PathBuf,
    build: Build,
    stream: Stream,
    globals: Globals,
    linker: Linker,
    layout: Layout,
    /// The `--with` files.
    others: Vec<(Stream, Globals)>,
    /// The tokens of the items that steps have added, which follow the file's own.
    inserted: Vec<std::ops::Range<usize>>,
    float_control: Option<FloatControl>,
}

/// Preprocesses, parses and lowers a C file.
pub fn load(path: &Path, build: &Build) -> Result<Unit> {
    on_deep_stack(|| Unit::load(path, build))
}

/// Runs work that recurses over terms.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Diagnostic::unusable(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn read_stream(path: &Path, build: &Build) -> Result<Stream> {
    let (source, output) = (read_source(path)?, build.preprocess(path)?);
    let mut stream = Stream::new(source, &output, build.dialect.clone());
    if build.dialect.is_cpp {
        let survey = lower::survey(&stream);
        stream.cpp.types = Some(read::cpp::ask::types(build, &stream, &output, survey.questions)?);
        (stream.cpp.clashes, stream.cpp.take_copies) = (survey.clashes, survey.take_copies);
    }
    Ok(stream)
}

impl Unit {
    fn load(path: &Path, build: &Build) -> Result<Self> {
        let (stream, mut others) = (read_stream(path, build)?, vec![]);
        // A file in the other language is only linked with.
        for (other, their_build) in build.with.iter().filter(|(_, own)| own.dialect.is_cpp == build.dialect.is_cpp) {
            others.push(read_stream(other, their_build)?);
            if let Some(flag) = build.dialect.conflict_with(&their_build.dialect) {
                let (other, input) = (other.display(), path.display());
                return Err(Diagnostic::refused(format!("the builds of {other} and {input} differ in `{flag}`")).help(
                    "code of one may mean something else in the other: compile both alike, or leave out --with",
                ));
            }
        }
        Ok(Self::lowered(path, build, stream, others, Linker::default()))
    }

    fn lowered(path: &Path, build: &Build, stream: Stream, others: Vec<Stream>, mut linker: Linker) -> Self {
        let mut layout = Layout::default();
        let (root, globals) = lower::lower_file(&stream, &mut linker, &mut layout, None);
        let others = Vec::from_iter(others.into_iter().map(|stream| {
            let (_, theirs) = lower::lower_file(&stream, &mut linker, &mut Layout::default(), Some(&globals));
            (stream, theirs)
        }));
        let float_control = FloatControl::find([&stream].into_iter().chain(others.iter().map(|(stream, _)| stream)));
        let (source, build) = (stream.files[INPUT].source.clone(), build.clone());
        Self {
            source,
            root,
            path: path.into(),
            build,
            stream,
            globals,
            linker,
            layout,
            others,
            inserted: vec![],
            float_control,
        }
    }

    /// The loaded file in terms that follow its text to the letter: every loop is a `Repeat`, vector types have lanes,
    /// and jumps have a [`Role`]. They are for running, and cannot be edited or printed.
    pub fn literal(&self) -> Self {
        let others = self.others.iter().map(|(stream, _)| stream.clone()).collect();
        let linker = Linker { literal: Some(lower::Literal::default()), ..Linker::default() };
        Self::lowered(&self.path, &self.build, self.stream.clone(), others, linker)
    }

    /// What a `Seq` of a literal file stands for, if it is no block.
    pub fn role(&self, term: &Term) -> Option<&Role> {
        self.linker.literal.as_ref()?.roles.get(&term.id())
    }

    /// The whole type and the first value of a literal file's global object.
    pub fn global_definition(&self, var: &Var) -> Option<(&Type, Option<&Term>)> {
        self.linker.literal.as_ref()?.objects.get(var).map(|(ty, value)| (ty, value.as_ref()))
    }

    /// The `Function` term of a function as it was loaded, also from a header or a `--with` file. A weak function
    /// has none, since the linker may take another.
    pub fn definition(&self, function: &Var) -> Option<&Term> {
        self.linker.definitions.get(function).filter(|_| !self.is_weak(function))
    }

    /// Whether the linker may take other code for the function than its name and its definition suggest.
    pub fn is_weak(&self, function: &Var) -> bool {
        self.linker.weak.contains(function)
    }

    /// A `Function` term whose statements are the clauses that `__contract(...)` gives on a prototype.
    pub fn prototype_contract(&self, function: &Var) -> Option<&Term> {
        self.linker.contracts.get(function)
    }

    /// Another text of this file, read with the same options.
    pub fn reload(&self, text: &[u8], macros: &[&str]) -> Result<Self> {
        let mut build = self.build.in_place_of(&self.path);
        macros.iter().for_each(|name| build.define(name));
        read::compiler::with_file(text, |file| load(file, &build))
    }

    /// How the file is compiled.
    pub fn build(&self) -> &Build {
        &self.build
    }

    /// What C means in the file: the build's dialect, with all that any `optimize` pragma or attribute in it allows.
    pub fn dialect(&self) -> &Dialect {
        &self.stream.dialect
    }

    /// Why a function that has a body has no term, if that is so.
    pub fn why_opaque(&self, name: &str) -> Option<&Diagnostic> {
        let set_aside = || self.linker.set_aside.get(name).filter(|_| self.global(name).is_none());
        self.linker.refusals.get(name).or_else(set_aside)
    }

    /// Why functions of the input have no terms, in the order of their reasons' places.
    pub fn reasons_for_opaque_functions(&self) -> Vec<&Diagnostic> {
        let set_aside = self.functions_set_aside().filter_map(|name| self.why_opaque(name));
        let place = |reason: &Diagnostic| {
            reason.labels.first().filter(|it| Arc::ptr_eq(&it.span.file, &self.source)).map(|it| it.span.start)
        };
        let mut reasons =
            Vec::from_iter(self.linker.refusals.values().chain(set_aside).filter(|it| place(it).is_some()));
        reasons.sort_by_key(|reason| place(reason));
        reasons
    }

    /// The input's functions with loops whose very headings have no term, such as templates and members.
    pub fn functions_set_aside(&self) -> impl Iterator<Item = &str> {
        let is_own =
            |reason: &Diagnostic| reason.labels.iter().any(|label| Arc::ptr_eq(&label.span.file, &self.source));
        let own = self
            .linker
            .set_aside
            .iter()
            .filter(move |(name, reason)| self.linker.with_loops.contains(*name) && is_own(reason));
        own.map(|(name, _)| &**name).filter(|name| self.global(name).is_none())
    }

    /// The global variable or function of this name.
    pub fn global(&self, name: &str) -> Option<&Var> {
        if let Binding::Var(var) = self.globals.scope.names.get(name)? { Some(var) } else { None }
    }

    /// The type that a global `typedef` names.
    pub fn typedef(&self, name: &str) -> Option<&Type> {
        if let Binding::Type(ty) = self.globals.scope.names.get(name)? { Some(ty) } else { None }
    }

    /// The lane and the number of lanes of a vector type that the file declares.
    pub fn lanes(&self, ty: &Type) -> Option<(Type, i128)> {
        let optitrust_ast::TypeKind::Other(name) = ty.kind() else { return None };
        self.linker.vectors.get(name)?.clone()
    }

    /// Whether a system header or the compiler declares the function, and the user does not define it.
    pub fn is_library(&self, function: &Var) -> bool {
        self.linker.library.contains(function)
    }

    /// Whether the name is declared `static` at file scope.
    pub fn is_internal(&self, name: &str) -> bool {
        self.global(name).is_some_and(|var| self.linker.internals.contains(var))
    }

    /// Whether a header, a macro or an inactive branch spells the name, so that code outside `root` may use it.
    pub fn may_hide_uses_of(&self, name: &str) -> bool {
        self.stream.files.iter().enumerate().any(|(number, file)| {
            let is_hidden = |at: &usize| {
                number != INPUT
                    || file.definitions.iter().any(|line| line.contains(at))
                    || file.conditionals.iter().any(|conditional| conditional.is_inactive_at(*at))
            };
            let spells = |bytes: &[u8]| {
                bytes.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').any(|word| word == name.as_bytes())
            };
            let code = file.lexemes.iter().filter(|lexeme| lexeme.class != read::lex::Class::Comment);
            code.filter(|lexeme| spells(&file.source.bytes[lexeme.bytes.clone()])).any(|it| is_hidden(&it.bytes.start))
        })
    }

    /// Whether the source, or code that a script has inserted, has this pragma.
    pub fn spells_pragma(&self, pragma: &str) -> bool {
        self.stream.pragmas.values().flatten().any(|own| **own == *pragma)
    }

    /// Where the inactive branches of the input spell the name.
    pub fn inactive_uses_of(&self, name: &str) -> Vec<Span> {
        let file = &self.stream.files[INPUT];
        let is_inactive = |at: usize| file.conditionals.iter().any(|conditional| conditional.is_inactive_at(at));
        let uses = file
            .lexemes
            .iter()
            .map(|lexeme| lexeme.bytes.clone())
            .filter(|bytes| file.source.bytes[bytes.clone()] == *name.as_bytes());
        uses.filter(|bytes| is_inactive(bytes.start)).map(|bytes| Span::new(&file.source, bytes)).collect()
    }

    /// The functions that headers and `--with` files define, which no step rewrites.
    pub fn foreign_definitions(&self) -> Vec<&Term> {
        let is_foreign = |term: &&Term| term.span().is_some_and(|span| !Arc::ptr_eq(&span.file, &self.source));
        let mut definitions = Vec::from_iter(self.linker.definitions.values().filter(is_foreign));
        definitions.sort_by_key(|term| term.span().map(|span| (&span.file.name, span.start)));
        definitions
    }

    /// Whether the name is a macro, a global, a typedef, an enumerator or a keyword.
    pub fn is_name_taken(&self, name: &str) -> bool {
        self.stream.macros.ever_defines(name)
            || self.globals.scope.names.contains_key(name)
            || KEYWORDS.split(' ').any(|keyword| keyword == name)
            || self.is_cpp() && read::cpp::is_keyword(name)
            || self.stream.cpp.library_names.contains(name)
            || self.stream.cpp.namespaces.contains(name)
    }

    /// The files other than system headers that were read, the input first.
    pub fn files(&self) -> Vec<Name> {
        let streams = [&self.stream].into_iter().chain(self.others.iter().map(|(stream, _)| stream));
        let (sources, mut seen) = (streams.flat_map(|stream| &stream.files).map(|file| &file.source), BTreeSet::new());
        sources.filter(|source| seen.insert(&source.name)).map(|source| source.name.as_str().into()).collect()
    }

    /// The whole file, with the items of `root` for its own. The compiler has accepted it.
    pub fn print(&self, root: &Term, prelude: &Prelude) -> Result<Vec<u8>> {
        let (opening, prelude) = self.placed(root, prelude);
        let (text, problem) = print::print_file(self, root, &prelude, Mode::Final);
        problem.map_or(Ok(()), Err)?;
        let text = prelude::opened_with(&opening, text);
        let Some(error) =
            (text != self.source.bytes).then(|| self.build.first_error(&text, &self.path)).transpose()?.flatten()
        else {
            return Ok(text);
        };
        let refusal = read::compiler::located(&error, Some(&SourceFile::new("the rewritten file", text)));
        let refusal = Diagnostic { severity: optitrust_ast::Severity::Refused, ..refusal }
            .context("the rewritten code would not compile");
        Err(refusal.help("declare the types and names that moved code needs before the rewritten function"))
    }

    /// The text of an unfinished program, for diffs.
    pub fn preview(&self, root: &Term) -> String {
        String::from_utf8_lossy(&print::print_file(self, root, &Prelude::default(), Mode::Preview).0).into_owned()
    }

    /// An expression (`n / 2`), or else a `Seq` of statements (`x = 1;`), in the scope of the globals and of `visible`,
    /// whose later variables hide earlier ones. The file's macros are expanded.
    pub fn parse_snippet(&self, text: &str, visible: &[Var]) -> Result<Term> {
        self.fragment(text, Fragment::of(text), self.epoch_of(visible), visible)
    }

    /// A type name, such as `const float *`.
    pub fn parse_type(&self, text: &str, visible: &[Var]) -> Result<Type> {
        Ok(self.fragment(text, Fragment::Type, self.epoch_of(visible), visible)?.ty().clone())
    }

    /// The macros in force in the function that the variables belong to, or else at the end of the file.
    fn epoch_of(&self, visible: &[Var]) -> Epoch {
        let param = visible.iter().filter(|var| var.storage() == optitrust_ast::Storage::Param).find_map(Var::span);
        let items = self.root.statements().iter().filter_map(Term::span);
        let item = param.and_then(|param| {
            items.into_iter().find(|item| Arc::ptr_eq(&item.file, &param.file) && item.end > param.start)
        });
        item.and_then(|item| self.layout.items.get(&item.into()))
            .map_or(self.stream.macros.now, |tokens| self.stream.origins[tokens.end - 1].epoch)
    }

    fn fragment(&self, text: &str, fragment: Fragment, epoch: Epoch, visible: &[Var]) -> Result<Term> {
        self.fragment_in(text, fragment, epoch, lower::Scope::of(visible))
    }

    fn fragment_in(&self, text: &str, fragment: Fragment, epoch: Epoch, visible: lower::Scope) -> Result<Term> {
        let tokens = self.stream.macros.expand(&lex::tokens(text.as_bytes()), epoch);
        let lowered = tokens.ok_or_else(|| Diagnostic::unusable("its macros cannot be expanded"));
        lowered
            .and_then(|tokens| lower::lower_fragment(tokens, fragment, &self.globals, visible))
            .map_err(|error| error.context(format!("cannot read `{text}`")))
    }

    fn type_at(&self, text: &str, epoch: Epoch) -> Option<Type> {
        Some(self.fragment(text, Fragment::Type, epoch, &[]).ok()?.ty().clone())
    }

    fn declares_before(&self, name: &str, token: usize) -> bool {
        self.globals.first_declared.get(name).is_some_and(|first| *first < token)
    }

    /// Whether every build has a top-level item of the input with just this text, before the offset.
    pub fn has_item(&self, text: &str, offset: usize) -> bool {
        let conditionals = &self.stream.files[read::stream::INPUT].conditionals;
        self.root.statements().iter().filter_map(Term::span).any(|span| {
            span.end <= offset
                && span.bytes() == text.as_bytes()
                && Arc::ptr_eq(&span.file, &self.source)
                && !conditionals.iter().any(|own| own.bytes().contains(&span.start))
        })
    }

    /// The year and month of the C standard that the compiler follows. C++ has what the output needs of C11.
    fn standard(&self) -> u64 {
        self.stream.macros.number("__STDC_VERSION__").unwrap_or(if self.is_cpp() { 201112 } else { 198900 })
    }

    fn is_parenthesised(&self, words: &[Lexeme]) -> bool {
        let mut depth = 0;
        words.iter().position(|word| {
            depth += i32::from(&*word.text == "(") - i32::from(&*word.text == ")");
            depth == 0
        }) == words.len().checked_sub(1)
    }
}
