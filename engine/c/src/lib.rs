//! C to terms and back. Internal to OptiTrust: this API may change in any release.

use optitrust_ast::{Diagnostic, Name, Result, SourceFile, Term, Type, Var};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// How a C file is preprocessed.
#[derive(Clone, Debug, Default)]
pub struct Preprocessor {
    /// The compiler, with any words of its own, as in `CC="ccache gcc"`; `cc` if empty.
    pub cc: String,
    pub includes: Vec<PathBuf>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Other options that change what the preprocessor yields, such as `-std=c99` or `-U NAME`.
    pub flags: Vec<String>,
    /// Other C files, whose function definitions become known.
    pub with: Vec<PathBuf>,
}

impl Preprocessor {
    /// Adds the options that a `compile_commands.json` gives for `file`.
    pub fn add_compile_commands(&mut self, _database: &Path, _file: &Path) -> Result<()> {
        Err(unfinished())
    }
}

/// What rewritten functions need before them. The printer adds helpers, vector types and pins by itself.
#[derive(Clone, Debug, Default)]
pub struct Prelude {
    /// System headers, such as `stdlib.h`. One that the file includes early enough is not included again.
    pub includes: BTreeSet<String>,
    /// Lines of C, printed as they are before the first rewritten function.
    pub declarations: Vec<String>,
}

/// A C file as terms.
pub struct Unit {
    pub source: Arc<SourceFile>,
    /// A `Seq` of the file's own top-level items.
    pub root: Term,
}

/// Preprocesses, parses and lowers a C file.
pub fn load(_path: &Path, _preprocessor: &Preprocessor) -> Result<Unit> {
    Err(unfinished())
}

/// A term as C, for messages.
pub fn show(term: &Term) -> String {
    format!("{term:?}")
}

/// A type as C, for messages.
pub fn show_type(ty: &Type) -> String {
    format!("{ty:?}")
}

impl Unit {
    /// The `Function` term of a function as it was loaded, also from a header or a `--with` file.
    pub fn definition(&self, _function: &Var) -> Option<&Term> {
        None
    }

    /// Why a function that has a body has no definition here, if that is so.
    pub fn why_opaque(&self, _name: &str) -> Option<&Diagnostic> {
        None
    }

    /// The global variable or function of this name.
    pub fn global(&self, _name: &str) -> Option<&Var> {
        None
    }

    /// The type that a global `typedef` names.
    pub fn typedef(&self, _name: &str) -> Option<&Type> {
        None
    }

    /// Whether a system header or the compiler declares the function, and the user does not define it.
    pub fn is_library(&self, _function: &Var) -> bool {
        false
    }

    /// Whether the name is a macro, a global, a typedef, an enumerator or a keyword.
    pub fn is_name_taken(&self, _name: &str) -> bool {
        false
    }

    /// The files other than system headers that were read, the input first.
    pub fn files(&self) -> Vec<Name> {
        vec![]
    }

    /// The whole file, with the items of `root` for its own.
    pub fn print(&self, _root: &Term, _prelude: &Prelude) -> Result<Vec<u8>> {
        Err(unfinished())
    }

    /// The text of an unfinished program, for diffs.
    pub fn preview(&self, _root: &Term) -> String {
        String::from_utf8_lossy(&self.source.bytes).into_owned()
    }

    /// An expression (`n / 2`), or else a `Seq` of statements (`x = 1;`), in the scope of the globals and of `visible`,
    /// whose later variables hide earlier ones. The file's macros are expanded.
    pub fn parse_snippet(&self, _text: &str, _visible: &[Var]) -> Result<Term> {
        Err(unfinished())
    }

    /// A type name, such as `const float *`.
    pub fn parse_type(&self, _text: &str, _visible: &[Var]) -> Result<Type> {
        Err(unfinished())
    }
}

fn unfinished() -> Diagnostic {
    Diagnostic::refused("reading C is not built yet")
}
