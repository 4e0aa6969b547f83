//! Random loop programs that are defined, and free of races, on every call that `compare.c` makes.
//!
//! With N the largest of `n`, `m` and 8, every index stands for a value from 0 to N, and `compare.c` sizes the arrays to
//! match. A `$` in a name becomes the seed, so that many kernels compile together.

mod cells;
mod generator;
mod idioms;
mod loops;
mod pragmas;
mod shapes;
mod statement;
mod values;

pub use statement::Statement;

use super::build::Build;
use cells::Cells;
use fastrand::Rng;
use generator::Generator;
use std::collections::BTreeSet;

/// What a kernel that holds the first text needs before it, and the feature that it then has.
const DECLARATIONS: [(&str, &str, &str); 21] = [
    ("sqrt", "#include <math.h>", "math.h"),
    ("fabsf", "#include <math.h>", "math.h"),
    ("fmaxf", "#include <math.h>", "math.h"),
    ("bool", "#include <stdbool.h>", "bool"),
    ("malloc", "#include <stdlib.h>", "malloc"),
    ("AT$", "#define AT$(row, column) ((row) * ld + (column))", "macros"),
    ("FOR$", "#define FOR$(index, count) for (int index = 0; index < (count); index++)", "macros"),
    ("LEAST$", "#define LEAST$(x, y) ((x) < (y) ? (x) : (y))", "macros"),
    ("SIZE$", "#define SIZE$ 8", "macros"),
    ("SQUARE$", "#define SQUARE$(x) ((x) * (x))", "macros"),
    ("level$", "enum level$ { LOW$, HIGH$ = 200 };", "enumerations"),
    ("aligned$", "typedef float aligned$ __attribute__((aligned(16)));", "alignment"),
    ("shape->", "#include \"shape.h\"", "structures"),
    ("own_rows", "extern _Thread_local int own_rows;", "thread-locals"),
    ("own_cells", "extern __thread float own_cells[40];", "thread-locals"),
    ("own_columns", "extern int own_columns;\n#pragma omp threadprivate(own_columns)", "threadprivate"),
    ("port", "extern volatile unsigned port;", "volatile"),
    (
        "rows$",
        "static void rows$(void *table, const volatile void *cells, long pitch, int last, int period) {\n  \
         for (int row = 0; row <= last || row <= 8; row++) {\n    \
         const volatile char *start = (const volatile char *)cells + (row ^ (row < 8)) % period * pitch;\n    \
         __builtin_memcpy((char *)table + row * sizeof start, &start, sizeof start);\n  }\n}",
        "tables of rows",
    ),
    ("spare$", "static double spare$[40];", "static scratch"),
    ("half$", "static double half$(double x) { return x * 0.5; }", "calls"),
    ("bump$", "static void bump$(unsigned *cell, int by) { *cell = *cell * 3 + by; }", "calls"),
];

/// What a kernel starts with.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Any,
    /// A nest for which `optimize` has a shape.
    Classic,
    /// A nest that needs a normal form.
    Idiom,
}

#[derive(Clone)]
pub struct Kernel {
    pub seed: u64,
    pub body: Vec<Statement>,
    /// Of `a` and `b`, of `p` and `q`, and of `g` and `h`.
    cells: [Cells; 3],
    is_restrict: bool,
    /// Macros take the names of the words in a pragma.
    hides_pragma_words: bool,
    features: BTreeSet<&'static str>,
}

impl Kernel {
    pub fn random(seed: u64, build: &Build, start: Start, random: &mut Rng) -> Self {
        let mut generator = Generator::new(random, build);
        let body = generator.body(start);
        let Generator { cells, features, .. } = generator;
        let has_pragma = features.contains(pragmas::OPENMP);
        let (is_restrict, hides_pragma_words) = (random.u8(..4) == 0, !has_pragma && random.u8(..25) == 0);
        let mut kernel = Self { seed, body, cells, is_restrict, hides_pragma_words, features };
        kernel.hides_pragma_words &= !kernel.function().contains("own_columns");
        kernel
    }

    pub fn to_c(&self) -> String {
        let function = self.function();
        let needed = DECLARATIONS.iter().filter(|(name, ..)| function.contains(name));
        let mut text: String = needed.flat_map(|(_, declaration, _)| [declaration, "\n"]).collect();
        if self.hides_pragma_words {
            text += "#define parallel 1\n#define simd 2\n";
        }
        (text + &function).replace('$', &self.seed.to_string())
    }

    fn function(&self) -> String {
        let [line, flat, grid] = &self.cells;
        let mut text: String = self.cells.iter().map(Cells::definition).collect();
        let (line, flat, grid) = (line.qualified(), flat.qualified(), grid.qualified());
        let only = if self.is_restrict { "restrict " } else { "" };
        text += &format!(
            "double kernel$(int n, int m, int ld, int lo, int hi, int far, {line} *{only}a, {line} *{only}b, \
             {flat} *{only}p, {flat} *{only}q,\n    {grid} (*{only}g)[40], {grid} (*{only}h)[40], \
             const float *{only}w, unsigned *{only}u, const int *{only}at) {{\n  \
             double s = 1;\n  unsigned c = 0;\n  int last = -1;\n"
        );
        statement::print(&self.body, 1, &mut text);
        text + "  return s + c + last;\n}\n"
    }

    /// The initialiser of its `struct arrays` in `compare.h`.
    pub fn arrays(&self, build: &Build) -> String {
        let may_overlap = !self.is_restrict && !self.features.contains(pragmas::OPENMP);
        let is_punned = may_overlap && build.has("-fno-strict-aliasing");
        let cells = self.cells.each_ref().map(Cells::description).join(", ").replace('$', &self.seed.to_string());
        format!("{{{cells}, {}, {}}}", u8::from(may_overlap), u8::from(is_punned))
    }

    pub fn features(&self) -> BTreeSet<&'static str> {
        let function = self.function();
        let declared = DECLARATIONS.iter().filter(|(name, ..)| function.contains(name)).map(|(.., feature)| *feature);
        let chosen = [self.is_restrict.then_some("restrict"), self.hides_pragma_words.then_some("macros")];
        declared.chain(chosen.into_iter().flatten()).chain(self.features.iter().copied()).collect()
    }

    /// This kernel without one statement, in every way.
    pub fn smaller(&self) -> impl Iterator<Item = Self> {
        statement::without_one(&self.body).into_iter().map(|body| Self { body, ..self.clone() })
    }
}

pub fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}
