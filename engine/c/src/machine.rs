//! What the user's code asks of the machine: the modes and flags of its floating-point unit, and instruction sets.

use crate::{
    Unit,
    read::{lex::Class, stream::Stream},
};
use optitrust_ast::{Diagnostic, Var, words};

/// The functions that set or read a mode or a flag. `fegetround` is none: it only tells the mode that others set.
const CONTROLS: &str = "fesetround fesetenv fegetenv feupdateenv feholdexcept fesetmode feclearexcept fetestexcept \
    fegetexceptflag fesetexceptflag fetestexceptflag fesetexcept feraiseexcept feenableexcept _mm_setcsr _mm_getcsr \
    ia32_ldmxcsr ia32_stmxcsr ia32_fldenv ia32_fnstenv ia32_fnstsw ia32_fnclex set_flt_rounds aarch64_set_fpcr \
    aarch64_set_fpcr64 aarch64_set_fpsr aarch64_set_fpsr64 aarch64_get_fpsr aarch64_get_fpsr64 arm_set_fpscr arm_get_fpscr";
pub(crate) const FORKS: [&str; 2] = ["fork", "daemon"];
/// The instructions and registers by which assembly does so.
const ASSEMBLY: &str = "ldmxcsr stmxcsr vldmxcsr vstmxcsr fldcw fldenv fstsw fnstsw fclex fnclex fpcr fpsr fpscr \
    mtfsf mtfsfi mffs fsrm fsrmi fscsr frflags fsflags frm fflags fcsr";

/// Whether the library's function of this name sets or reads a floating-point mode or flag.
pub fn controls_floats(name: &str) -> bool {
    let name = name.strip_prefix("__builtin_").unwrap_or(name);
    name.starts_with("_MM_SET_")
        || name == "_MM_GET_EXCEPTION_STATE"
        || CONTROLS.split_whitespace().any(|control| control == name)
}

impl Stream {
    fn float_control(&self) -> Option<FloatControl> {
        let in_assembly = |word: &&str| ASSEMBLY.split_whitespace().any(|known| known.eq_ignore_ascii_case(word));
        let mut assembly_ends = 0;
        let by_token = self.own_tokens().find_map(|at| {
            let token = &self.tokens[at];
            if token.text.trim_matches('_') == "asm" || token.text.starts_with("__builtin_arm_") {
                assembly_ends =
                    (at..self.tokens.len()).find(|open| self.is(*open, "(")).map_or(at, |open| self.closing(open));
            }
            let name = match token.class {
                Class::Word => controls_floats(&token.text).then(|| token.text.to_string()),
                Class::String if at < assembly_ends => {
                    words(&token.text.replace("\\n", " ").replace("\\t", " ")).find(in_assembly).map(Into::into)
                }
                _ => None,
            };
            name.map(|name| (format!("`{name}`"), at))
        });
        let by_pragma = || {
            self.pragmas.iter().find_map(|(at, pragmas)| {
                let asks = |pragma: &&optitrust_ast::Name| match Vec::from_iter(words(pragma))[..] {
                    ["STDC", "FENV_ACCESS", state] | ["fenv_access", state] => state.eq_ignore_ascii_case("on"),
                    ["STDC", "FENV_ROUND", mode] => mode != "FE_TONEAREST",
                    ["clang", "fp", "exceptions", behaviour] => behaviour != "ignore",
                    _ => false,
                };
                pragmas.iter().find(asks).map(|pragma| (format!("`#pragma {pragma}`"), *at))
            })
        };
        let (what, at) = by_token.or_else(by_pragma)?;
        let span = (at < self.tokens.len()).then(|| self.locate(&(at..at + 1))).flatten();
        Some(FloatControl { what, span: span.map(|(span, _)| span) })
    }
}

/// Why the program's floating-point operations may depend on a mode, or have flags that it reads.
#[derive(Clone)]
pub struct FloatControl {
    what: String,
    span: Option<optitrust_ast::Span>,
}

impl FloatControl {
    pub(crate) fn find<'a>(streams: impl IntoIterator<Item = &'a Stream>) -> Option<Self> {
        streams.into_iter().find_map(|stream| {
            let flags = [
                (stream.dialect.has_rounding_modes, "-frounding-math"),
                (stream.dialect.has_float_traps, "-ftrapping-math"),
            ];
            let by_flag =
                flags.into_iter().find(|flag| flag.0).map(|(_, flag)| Self { what: format!("`{flag}`"), span: None });
            stream.float_control().or(by_flag)
        })
    }

    /// `consequence` ends the sentence "..., and".
    pub fn refusal(&self, consequence: &str) -> Diagnostic {
        let message = format!("the program uses floating-point modes or flags, by {}, and {consequence}", self.what);
        self.span
            .iter()
            .fold(Diagnostic::refused(message), |refusal, span| refusal.label(span, "it asks for them here"))
    }
}

impl Unit {
    /// The first sign of floating-point modes or flags in the build, the file, its headers or the `--with` files.
    pub fn float_control(&self) -> Option<&FloatControl> {
        self.float_control.as_ref()
    }

    /// Whether some functions are compiled for other instructions than the rest. Helpers may not inline into those.
    pub fn has_own_targets(&self) -> bool {
        let stream = &self.stream;
        let is_attribute = |at: usize| {
            ["target", "target_clones", "cpu_specific"].contains(&stream.tokens[at].text.trim_matches('_'))
                && stream.is(at + 1, "(")
                && stream.tokens.get(at + 2).is_some_and(|next| next.class == Class::String || !stream.is(at, "target"))
        };
        self.has_target_pragma() || stream.own_tokens().any(is_attribute)
    }

    /// Whether a pragma of the user's sets the instructions for the functions that follow it.
    pub(crate) fn has_target_pragma(&self) -> bool {
        let is_target = |line: &str| {
            let has = |wanted: &[&str]| words(line).any(|word| wanted.contains(&word.trim_matches('_')));
            line.contains("target") && has(&["pragma", "Pragma"]) && has(&["GCC", "clang"]) && has(&["target"])
        };
        // The text is searched, since a pragma that is inactive here may be for another compiler.
        self.stream.files.iter().any(|file| String::from_utf8_lossy(&file.source.bytes).lines().any(is_target))
    }

    /// Whether the build, or the target of some function, computes floats in a wider type.
    pub(crate) fn has_excess_precision(&self) -> bool {
        let stream = &self.stream;
        let strings = stream.own_tokens().map(|at| &stream.tokens[at]).filter(|token| token.class == Class::String);
        let mut texts = strings.map(|token| &token.text).chain(stream.pragmas.values().flatten());
        self.dialect().has_excess_precision
            || self.has_own_targets() && texts.any(|text| text.contains("fpmath=") && !text.contains("fpmath=sse\""))
    }

    pub(crate) fn has_pragma(&self, kind: &str) -> bool {
        self.stream.pragmas.values().flatten().any(|pragma| pragma.starts_with(kind))
    }

    /// Whether the program names a function that copies its process. gcc's OpenMP hangs in the copy once it has threads.
    pub fn forks(&self) -> bool {
        let streams = [&self.stream].into_iter().chain(self.others.iter().map(|(stream, _)| stream));
        let is_used = |name: &&str| {
            streams.clone().any(|stream| stream.own_tokens().any(|at| stream.is(at, name) && stream.is(at + 1, "(")))
        };
        FORKS.iter().filter(|name| self.global(name).is_some_and(|var| self.is_library(var))).any(is_used)
    }

    /// Whether the declaration of a local has an attribute or an alignment.
    pub fn has_attributes(&self, local: &Var) -> bool {
        local.span().is_some_and(|span| self.layout.attributes.contains_key(&span.into()))
    }
}
