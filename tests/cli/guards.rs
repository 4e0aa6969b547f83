//! Which path the output takes, for the shipped sketches of the matrix product.

use crate::sandbox::{Ran, Sandbox};
use std::process::Command;

const MATMUL: &str = include_str!("../../examples/matmul/matmul.c");
const TVM: &str = include_str!("../../sketches/matmul-tvm.txt");
const BLIS: &str = include_str!("../../sketches/matmul-blis.txt");

/// Compares the two files in each situation, and checks which path ran. The linker gives it every `malloc` and `free`.
const DRIVER: &str = r#"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

void mm(REAL *, const REAL *, const REAL *, int, int, int), naive(REAL *, const REAL *, const REAL *, int, int, int);
void *__real_malloc(size_t), __real_free(void *);
int fallbacks, allocations, live, failing;

void *__wrap_malloc(size_t bytes) { return ++allocations == failing ? NULL : (live++, __real_malloc(bytes)); }
void __wrap_free(void *memory) { live -= memory != NULL, __real_free(memory); }

/* A, C and B lie end to end, and C is then moved by `shift` cells. */
static int falls_back(int m, int n, int p, int shift) {
  static REAL ours[20000], theirs[20000];
  int c = m * p + shift, b = m * p + m * n;
  for (int at = 0; at < 20000; at++) ours[at] = theirs[at] = (REAL)(at * 7919 % 1009) / 1009 - 0.5;
  fallbacks = allocations = 0;
  mm(ours + c, ours, ours + b, m, n, p);
  naive(theirs + c, theirs, theirs + b, m, n, p);
  assert(memcmp(ours, theirs, sizeof ours) == 0 && live == 0);
  return fallbacks;
}

int main(void) {
  const int sizes[] = {0, 1, 33};
  for (int at = 0; at < 27; at++) assert(!falls_back(sizes[at / 9], sizes[at / 3 % 3], sizes[at % 3], 0));
  assert(falls_back(100, 67, 45, -1) && falls_back(100, 67, 45, 1) && falls_back(8, 8, 8, -64));
  assert(!falls_back(100, 67, 45, 0) && allocations > 0);
  for (failing = allocations; failing > 0; failing--) assert(falls_back(100, 67, 45, 0));
}
"#;

fn check(sketch: &str, input: &str, real: &str, compiler_flags: &str) {
    let sandbox = Sandbox::with(&[("sketch.txt", sketch), ("in.c", input), ("main.c", DRIVER)]);
    sandbox.run("explore sketch.txt in.c --function mm --vector-bytes 32 -o out.c").exits(0);
    let output = sandbox.read("out.c");
    assert!(output.contains("vector_size(32)") && output.matches("\n  } else {").count() == 1, "{output}");
    sandbox
        .write("out.c", format!("extern int fallbacks;\n{}", output.replace("\n  } else {", "} else { fallbacks++;")));
    let script = format!(
        "cc -c -O1 -ffp-contract=off -Dmm=naive -Dmm1024=unused in.c && \
         cc -O1 -ffp-contract=off {compiler_flags} -DREAL={real} out.c main.c in.o -Wl,--wrap=malloc,--wrap=free && \
         OMP_NUM_THREADS=3 ./a.out"
    );
    Ran::from(Command::new("sh").args(["-c", &script]).current_dir(sandbox.path("")).output().unwrap()).exits(0);
}

#[test]
fn the_tvm_shape_falls_back_only_on_overlap_or_without_memory() {
    check(TVM, MATMUL, "float", "-fopenmp");
}

#[test]
fn the_blis_shape_falls_back_only_on_overlap_or_without_memory() {
    check(BLIS, MATMUL, "float", "-fopenmp");
}

#[test]
fn the_blis_sketch_serves_transposed_doubles_and_needs_no_openmp() {
    let transposed = MATMUL.replace("A[i * p + k] * B[k * n + j]", "A[k * m + i] * B[j * p + k]");
    assert_ne!(transposed, MATMUL);
    check(BLIS, &transposed.replace("float", "double"), "double", "");
}
