//! A rewritten function compiles in the configuration that it was proved for, and in no other that matters.

mod common;

use common::{Folder, output_of};
use optitrust_ast::{Kind, Term, Type};
use optitrust_c::{Build, Prelude, load};

const PROGRAM: &str = r#"#include <stdio.h>
#ifndef LAG
#define LAG 1
#endif
#ifndef DEPTH
#define DEPTH 2
#endif
#ifndef REAL
#define REAL float
#endif
#ifndef COUNT
#define COUNT int
#endif
#ifndef GAIN
#define GAIN 1.0
#endif
#ifndef UNRELATED
#define UNRELATED 0
#endif
#ifdef TRANSPOSED
#define AT(i, j) ((j) * 4 + (i))
#else
#define AT(i, j) ((i) * 4 + (j))
#endif
#ifndef SOURCE
#define SOURCE(i) ((i) + 1)
#endif
typedef COUNT count;
enum { LEVELS = DEPTH };
static int levels(void) { return LEVELS; }

static void kernel(REAL *a) {
  count i;
  for (i = LAG; i < levels(); i++) {
#if defined(CLEAR)
    a[i] = 0;
#endif
    a[AT(i, 1)] = a[SOURCE(i - LAG)] * GAIN;
  }
}

int main(void) {
  REAL a[16] = {1, 2, 3};
  kernel(a);
  return printf("%g\n", a[5] + UNRELATED) < 0;
}
"#;

const PASSING_HEADER: &str = "#ifndef HIDDEN
#define HIDDEN 1
#endif
static int hidden(void) { return HIDDEN; }
#undef HIDDEN
";

/// Its macros are gone, or mean something else, before and after `kernel`.
const PASSING_MACROS: &str = r#"#include <stdio.h>
#include "passing.h"
#ifndef LAG
#define LAG 1
#endif
#ifndef GAIN
#define GAIN 1.0
#endif
#ifndef NEXT
#define NEXT(i) ((i) + 1)
#endif
static int lag(int i) {
#ifdef BACKWARDS
  i = -i;
#endif
  return NEXT(i) * GAIN - LAG;
}
#undef LAG
#undef GAIN
#undef NEXT
#undef BACKWARDS
#define BACKWARDS
#define LAG 3

static void kernel(int *a) {
#define STEP 2
  a[STEP] = a[lag(1) + hidden()] + LAG;
#undef STEP
}

int main(void) {
  int a[16] = {1, 2, 3};
  kernel(a);
  return printf("%d\n", a[2]) < 0;
}
"#;

fn lengthened(body: &Term) -> Term {
    body.with_statements([body.statements(), &[Term::int(0).cast(&Type::void())]].concat())
}

/// Which of the flags, or edits `old => new`, keep the output from compiling, once `edit` has rewritten `kernel`.
fn rejected<'a>(program: &str, edit: fn(&Term) -> Term, flags: &[&'a str]) -> Vec<&'a str> {
    let folder = Folder::new();
    folder.write("passing.h", PASSING_HEADER);
    let unit = load(&folder.write("input.c", program), &Build::standard().unwrap()).unwrap();
    let is_kernel = |item: &Term| item.as_function().is_some_and(|function| function.var.name() == "kernel");
    let root = unit.root.map_children(|item| if is_kernel(item) { item.map_children(edit) } else { item.clone() });
    let output = folder.write("output.c", unit.print(&root, &Prelude::default()).unwrap());
    let is_rejected = |flag: &&str| match flag.split_once(" => ").map_or_else(
        || output_of(&output, &[flag]),
        |(old, new)| {
            output_of(&folder.write("edited.c", std::fs::read_to_string(&output).unwrap().replace(old, new)), &[])
        },
    ) {
        Ok((_, warnings)) => !warnings.is_empty(),
        Err(errors) => errors.contains("kernel was optimised") || panic!("{errors}"),
    };
    flags.iter().copied().filter(is_rejected).collect()
}

#[test]
fn what_a_proof_may_have_used_is_pinned() {
    let pinned =
        ["-DLAG=2", "-DDEPTH=3", "-DREAL=double", "-DCOUNT=long", "-DTRANSPOSED", "-DCLEAR", "-DSOURCE(i)=(2*(i))"];
    let free = ["-DLAG=(3-2)", "-DUNRELATED=1", "-DGAIN=2.0", "-std=c89", "-std=c99", "-pedantic"];
    assert_eq!(rejected(PROGRAM, lengthened, &[&pinned[..], &free].concat()), pinned);
}

#[test]
fn a_float_is_pinned_once_arithmetic_on_it_is_rewritten() {
    let without_gain = |body: &Term| {
        body.rewrite(&mut |term| match term.kind() {
            Kind::Binary(_, left, right) if matches!(right.kind(), Kind::Float(1.0)) => Some(left.clone()),
            _ => None,
        })
    };
    assert_eq!(
        rejected(PROGRAM, without_gain, &["-DGAIN=1.0", "-DGAIN=2.0", "-DGAIN=1.0f"]),
        ["-DGAIN=2.0", "-DGAIN=1.0f"]
    );
}

#[test]
fn a_macro_is_pinned_where_it_is_in_force() {
    let pinned = ["-DLAG=2", "-DGAIN=2.0", "-DNEXT(i)=i", "-DBACKWARDS", "-DHIDDEN=2", "STEP 2 => STEP 3"];
    let free = ["-DLAG=(3-2)", "-std=c89", "STEP 2 => STEP (1 + 1)"];
    assert_eq!(rejected(PASSING_MACROS, lengthened, &[&pinned[..], &free].concat()), pinned);
}
