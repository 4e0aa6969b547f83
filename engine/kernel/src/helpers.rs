//! The small C functions that guards and buffers call. They need no header.

use optitrust_ast::{Type, Var};
use optitrust_c::{PREFIX, Unit};
use std::collections::BTreeMap;

pub use optitrust_analysis::contracts::Helper;

/// With this macro defined, an output runs its new code however little work a call has.
pub const ANY_SIZE: &str = "OPTITRUST_ANY_SIZE";

/// With this macro defined, an output uses portable C in place of the instructions that it names.
pub const PORTABLE: &str = "OPTITRUST_PORTABLE";

pub const HELPERS: [Helper; 10] = [
    Helper::Any,
    Helper::Pays,
    Helper::HasVectors,
    Helper::Apart,
    Helper::RowsApart,
    Helper::Allocate,
    Helper::Slice,
    Helper::Prefetch,
    Helper::ThreadCount,
    Helper::ThreadNumber,
];

/// The helper that a function of the file is: it has that text, but for its layout and the names that may be chosen.
pub fn recognised(unit: &Unit, function: &Var) -> Option<Helper> {
    let mut helpers = HELPERS.into_iter().filter(|helper| is_named(function.name(), definition(*helper).0));
    let helper = helpers.next()?;
    let theirs = unit.definition(function)?.span()?.text();
    // A function that only returns a constant could be the user's.
    let text = definition(helper).2;
    let text = if helper == Helper::HasVectors { text } else { text.split("#else").next()? };
    text.split("\n#e").any(|ours| is_alike(&pieces(ours), &pieces(&theirs)) == Some(true)).then_some(helper)
}

fn is_named(name: &str, stem: &str) -> bool {
    name.trim_start_matches(PREFIX).starts_with(stem)
}

/// Whether two functions are the same from `static` on, but for the names that `ours` marks. `None` without that word.
fn is_alike(ours: &[&str], theirs: &[&str]) -> Option<bool> {
    let from_static = |pieces: &[&str]| pieces.iter().position(|piece| *piece == "static");
    let (ours, theirs) = (&ours[from_static(ours)?..], &theirs[from_static(theirs)?..]);
    let (mut names, mut stems) = (BTreeMap::new(), BTreeMap::new());
    let is_same = |(our, their): (&&str, &&str)| match our.strip_prefix('$') {
        Some(stem) => {
            is_named(their, stem)
                && *names.entry(stem.to_owned()).or_insert(their.to_string()) == *their
                && *stems.entry(their.to_string()).or_insert(stem.to_owned()) == stem
        }
        None => our == their,
    };
    Some(ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_same))
}

/// The words of some C, and its other characters one by one.
fn pieces(text: &str) -> Vec<&str> {
    let is_sign = |letter: char| !letter.is_alphanumeric() && !"_$".contains(letter);
    let parts = text.split_inclusive(is_sign).flat_map(|part| {
        let word = part.trim_end_matches(is_sign);
        [word, part[word.len()..].trim()]
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// The name, the result and the definition, in which `$` marks the names that must not be the user's.
pub fn definition(helper: Helper) -> (&'static str, Type, &'static str) {
    let pointer = Type::void().pointer_to();
    match helper {
            Helper::Any => (
                "ANY",
                Type::int(),
                "\
/* Any index below n would do. */
static inline int $ANY(long $n) { return (void)$n, 0; }",
            ),
            Helper::Pays => (
                "pays",
                Type::int(),
                "\
/* Whether a call has enough work for the new code to be faster. Tests define the macro to run it on every call. */
#ifndef OPTITRUST_ANY_SIZE
static inline int $pays(int $enough) { return $enough; }
#else
#define $pays($enough) 1
#endif",
            ),
            Helper::HasVectors => (
                "has_vectors",
                Type::int(),
                "\
/* Whether this build has vectors so wide. Without them, masks are slower than branches. */
#if defined __AVX512F__ || defined OPTITRUST_ANY_SIZE
static inline int $has_vectors(int $bytes) { return $bytes > 0; }
#elif defined __AVX2__
static inline int $has_vectors(int $bytes) { return $bytes <= 32; }
#else
static inline int $has_vectors(int $bytes) { return $bytes <= 16; }
#endif",
            ),
            Helper::Apart => (
                "apart",
                Type::int(),
                "\
/* Whether cells [from, to) of one array share no byte with those of another. */
__extension__ static inline int $apart(const volatile void *$a, __int128 $a_from, __int128 $a_to, long $a_size,
                                         const volatile void *$b, __int128 $b_from, __int128 $b_to, long $b_size) {
  __int128 $gap = (__int128)(__UINTPTR_TYPE__)$b - (__UINTPTR_TYPE__)$a;
  return $a_to * $a_size <= $gap + $b_from * $b_size || $gap + $b_to * $b_size <= $a_from * $a_size;
}",
            ),
            Helper::RowsApart => (
                "rows_apart",
                Type::int(),
                "\
/* Whether cells [from, to) of the rows of one table share no byte with those of another, or with each other if `b` has
   no rows. A table's pointers lie `step` bytes apart; with no step, it is itself the only row. */
__extension__ static inline int $rows_apart(
    const volatile void *$a, long $a_step, long $a_rows, __int128 $a_from, __int128 $a_to, long $a_size,
    const volatile void *$b, long $b_step, long $b_rows, __int128 $b_from, __int128 $b_to, long $b_size) {
  /* Two rows meet if the gap from the start of a's to that of b's lies between these. */
  __int128 $least = $a_from * $a_size - $b_to * $b_size, $most = $a_to * $a_size - $b_from * $b_size;
  long $far = 1L << 48, $low = $far << 9, $high = -$low, $shift, $bits, $row, $key, $at;
  int $meet = $a_rows < 1 || $a_rows > $far || $least < -$far || $least >= $most || $most > $far;
  /* A hash table of where a's rows start: the starts, the links, then the chains. A row can meet only two keys. */
  long *$cells = $meet ? (long *)0 : (long *)__builtin_calloc((__SIZE_TYPE__)(4 * $a_rows), sizeof(long));
  $meet = !$cells;
  for ($shift = 0; !$meet && 1L << $shift < $most - $least; $shift++) {}
  for ($bits = 0; !$meet && 1L << $bits < $a_rows; $bits++) {}
  for ($row = 0; !$meet && $row < $a_rows + $b_rows; $row++) {
    int $is_of_a = $row < $a_rows, $is_near;
    const volatile void *$pointer = $is_of_a ? $a : $b;
    long $step = $is_of_a ? $a_step : $b_step, $offset = ($is_of_a ? $row : $row - $a_rows) * $step, $start, $from, $to;
    if ($step) __builtin_memcpy(&$pointer, (const char *)(__UINTPTR_TYPE__)$pointer + $offset, sizeof $pointer);
    $start = (long)((__UINTPTR_TYPE__)$pointer << 8 >> 8), $from = $start - (long)$most, $to = $start - (long)$least;
    $is_near = (!$is_of_a || !$b_rows) && $from < $high && $low < $to;
    for ($key = $from >> $shift; !$meet && $key <= $to >> $shift; $key++)
      for ($at = $is_near ? $cells[2 * $a_rows + (($key + ($key >> $bits)) & ((1L << $bits) - 1))] : 0;
           $at && !($meet = $from < $cells[$at - 1] && $cells[$at - 1] < $to); $at = $cells[$a_rows + $at - 1]) {}
    if ($is_of_a) {
      $key = $start >> $shift, $at = 2 * $a_rows + (($key + ($key >> $bits)) & ((1L << $bits) - 1));
      $cells[$row] = $start, $cells[$a_rows + $row] = $cells[$at], $cells[$at] = $row + 1;
      $low = $start < $low ? $start : $low, $high = $start > $high ? $start : $high;
    }
  }
  __builtin_free($cells);
  return !$meet;
}",
            ),
            Helper::Allocate => (
                "allocate",
                pointer,
                "\
/* Memory for some buffers of one size, or null. Sizes are doubles, which cannot overflow. */
static inline void *$allocate(double $buffers, double $bytes) {
  double $total = $buffers * ($bytes + 64) + 64;
  return $total < 1e14 ? __builtin_malloc((__SIZE_TYPE__)$total) : (void *)0;
}",
            ),
            Helper::Slice => (
                "buffer_in",
                pointer,
                "\
/* One of those buffers, aligned to 64 bytes. */
static inline void *$buffer_in(void *$memory, long $number, double $bytes) {
  return (char *)$memory + (-(__UINTPTR_TYPE__)$memory & 63) + $number * (((long)$bytes + 63) & -64);
}",
            ),
            Helper::Prefetch => (
                "prefetch_ahead",
                Type::void(),
                "\
/* Starts loading the fourth block after this one. It need not exist. */
__attribute__((always_inline)) static inline void $prefetch_ahead(const void *$block, long $bytes) {
  long $at;
  for ($at = 4 * $bytes; $at < 5 * $bytes; $at += 64) __builtin_prefetch((const void *)((__UINTPTR_TYPE__)$block + $at));
}",
            ),
            Helper::ThreadCount => (
                "thread_count",
                Type::int(),
                "\
#ifdef _OPENMP
int omp_get_max_threads(void);
static inline int $thread_count(void) { return omp_get_max_threads(); }
#else
static inline int $thread_count(void) { return 1; }
#endif",
            ),
            Helper::ThreadNumber => (
                "thread_number",
                Type::int(),
                "\
#ifdef _OPENMP
int omp_get_thread_num(void);
static inline int $thread_number(void) { return omp_get_thread_num(); }
#else
static inline int $thread_number(void) { return 0; }
#endif",
            ),
        }
}
