//! What C means in one build, where flags and targets may make it mean different things.

use crate::read::macros::Macros;

/// With any of these, the compiler may compute other bits than the source spells. The last three are clang's own names.
const INEXACT: &str = "-Ofast -ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math \
    -ffinite-math-only -fno-signed-zeros -fapprox-func -mreassociate -menable-no-nans -menable-no-infs";

/// The default is ISO C on x86-64 Linux.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    pub is_cpp: bool,
    /// Signed overflow wraps round: `-fwrapv` or `-fno-strict-overflow`.
    pub wraps: bool,
    /// A cell may be read and written as any type: `-fno-strict-aliasing`.
    pub puns_types: bool,
    pub has_unsigned_char: bool,
    /// An enumeration has the smallest type that holds it: `-fshort-enums`.
    pub has_short_enums: bool,
    /// Fields need not be aligned: `-fpack-struct`.
    pub packs_structures: bool,
    /// `0.1` is a `float`: `-fsingle-precision-constant`.
    pub has_single_constants: bool,
    /// Floats are computed in a wider type, as on the x87, so that storing one changes it.
    pub has_excess_precision: bool,
    /// Characters need not have their ASCII values: `-fexec-charset`.
    pub has_own_charset: bool,
    /// `bool`, `true` and their like are keywords.
    pub has_c23_keywords: bool,
    /// The program may change the rounding mode: `-frounding-math`.
    pub has_rounding_modes: bool,
    /// The program may test or trap floating-point exceptions. gcc's default does not count: `-ftrapping-math` is given.
    pub has_float_traps: bool,
    /// The functions of `math.h` need not set `errno`: `-fno-math-errno`.
    pub drops_math_errno: bool,
    /// No operations on floats are fused or reordered: `-ffp-contract=off`, and nothing of `-ffast-math`.
    pub keeps_bits: bool,
    pub has_openmp: bool,
    /// No name of the C library has its standard meaning: `-ffreestanding` or `-fno-builtin`.
    lacks_library: bool,
    /// The names of `-fno-builtin-NAME`.
    own_functions: Vec<String>,
}

impl Dialect {
    /// From the predefined macros, and the flags that the driver hands to the compiler proper.
    pub(super) fn new(macros: &Macros, flags: &[String]) -> Self {
        let defines = |name: &str| macros.at(name, macros.now).is_some();
        let reaches = |name: &str, least: u64| macros.number(name).is_some_and(|value| value >= least);
        let has = |name: &str| flags.iter().any(|flag| flag == name);
        let value_of = |option: &str| flags.iter().rev().find_map(|flag| flag.strip_prefix(option));
        let switch = |name: &str| {
            let last = flags
                .iter()
                .rfind(|flag| matches!(flag.strip_prefix("-f"), Some(rest) if rest.trim_start_matches("no-") == name));
            last.map(|flag| !flag.starts_with("-fno-"))
        };
        let is_on = |name: &str| switch(name) == Some(true);
        let is_off = |name: &str| switch(name) == Some(false);
        Self {
            is_cpp: defines("__cplusplus"),
            wraps: is_on("wrapv") || is_off("strict-overflow"),
            puns_types: is_off("strict-aliasing") || has("-relaxed-aliasing"),
            has_unsigned_char: defines("__CHAR_UNSIGNED__"),
            has_short_enums: is_on("short-enums"),
            packs_structures: is_on("pack-struct") || value_of("-fpack-struct=").is_some(),
            has_single_constants: is_on("single-precision-constant"),
            // 16 only says how `_Float16` is computed. Clang has a value that it does not list.
            has_excess_precision: defines("__FLT_EVAL_METHOD__")
                && !matches!(macros.number("__FLT_EVAL_METHOD__"), Some(0 | 16))
                || value_of("-ffp-eval-method=").is_some_and(|method| method != "source")
                || defines("__x86_64__") && !defines("__SSE2_MATH__"),
            has_own_charset: value_of("-fexec-charset=").is_some_and(|name| !name.eq_ignore_ascii_case("UTF-8")),
            has_c23_keywords: defines("__cplusplus")
                || reaches("__STDC_VERSION__", 202000) && (reaches("__GNUC__", 13) || reaches("__clang_major__", 15)),
            has_rounding_modes: is_on("rounding-math"),
            has_float_traps: is_on("trapping-math")
                || is_on("signaling-nans")
                || value_of("-ffp-exception-behavior=").is_some_and(|behaviour| behaviour != "ignore"),
            drops_math_errno: defines("__NO_MATH_ERRNO__"),
            keeps_bits: value_of("-ffp-contract=") == Some("off") && !INEXACT.split_whitespace().any(has),
            has_openmp: defines("_OPENMP"),
            lacks_library: !reaches("__STDC_HOSTED__", 1) || is_off("builtin"),
            own_functions: flags.iter().filter_map(|flag| flag.strip_prefix("-fno-builtin-")).map(Into::into).collect(),
        }
    }

    /// Adds what an `optimize` pragma or attribute allows, such as `wrapv` or `-fno-strict-aliasing`.
    pub(crate) fn allow(&mut self, option: &str) {
        match option.strip_prefix("-f").unwrap_or(option) {
            "wrapv" | "no-strict-overflow" => self.wraps = true,
            "no-strict-aliasing" => self.puns_types = true,
            "rounding-math" => self.has_rounding_modes = true,
            "trapping-math" | "signaling-nans" => self.has_float_traps = true,
            "math-errno" => self.drops_math_errno = false,
            "pack-struct" => self.packs_structures = true,
            _ => {}
        }
    }

    /// Whether a function that the C library's headers declare does what the standard says.
    pub(crate) fn knows(&self, function: &str) -> bool {
        !self.lacks_library && !self.own_functions.iter().any(|own| own == function)
    }

    /// The flag for which code of the dialect `other` may mean something else here.
    pub(crate) fn conflict_with(&self, other: &Self) -> Option<&'static str> {
        let conflicts = [
            (other.wraps && !self.wraps, "-fwrapv"),
            (other.puns_types && !self.puns_types, "-fno-strict-aliasing"),
            (other.has_rounding_modes && !self.has_rounding_modes, "-frounding-math"),
            (other.has_float_traps && !self.has_float_traps, "-ftrapping-math"),
            (other.has_unsigned_char != self.has_unsigned_char, "-funsigned-char"),
            (other.has_short_enums != self.has_short_enums, "-fshort-enums"),
            (other.packs_structures != self.packs_structures, "-fpack-struct"),
            (other.has_single_constants != self.has_single_constants, "-fsingle-precision-constant"),
            (other.has_excess_precision != self.has_excess_precision, "-mfpmath"),
            (other.has_own_charset != self.has_own_charset, "-fexec-charset"),
        ];
        conflicts.into_iter().find_map(|(differs, flag)| differs.then_some(flag))
    }
}
