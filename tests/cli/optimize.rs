//! `optimize` and `--fill`.

use crate::sandbox::Sandbox;

const VERIFY: &str = "verify in.c out.c --function kernel --sanitize --cflags '-O1 -fopenmp'";
/// The shapes depend on the processor, so the tests name one.
const CPU: &str = "--vector-bytes 32 --registers 16 --caches 32K,1M,32M --cores 2";

/// The result is right at sizes that no tile divides, and both the script and the sketch give it again.
fn optimizes(source: &str, shape: &str) {
    let sandbox = Sandbox::with(&[("in.c", source)]);
    sandbox.run(&format!("optimize in.c -o out.c --script out.star --sketch out.txt {CPU}")).exits(0);
    assert!(sandbox.read("out.txt").contains(shape), "no `{shape}` in\n{}", sandbox.read("out.txt"));
    sandbox.run(VERIFY).exits(0);
    sandbox.run(&format!("{VERIFY} --arg n=71")).exits(0);
    for command in ["replay out.star", &format!("explore out.txt {CPU}")] {
        sandbox.run(&format!("{command} in.c -o again.c")).exits(0);
        assert_eq!(sandbox.read("again.c"), sandbox.read("out.c"), "{command}");
    }
}

#[test]
fn packs_a_product() {
    optimizes(include_str!("../../benches/kernels/product_transposed.c"), "stage b");
}

#[test]
fn tiles_a_triangle() {
    optimizes(include_str!("../../benches/kernels/covariance.c"), "stage x along j");
}

#[test]
fn splits_a_solver() {
    optimizes(include_str!("../../benches/kernels/triangular_solve.c"), "split for j");
}

#[test]
fn improves_what_is_left_in_a_tile() {
    optimizes(include_str!("../../benches/kernels/gram_schmidt.c"), "then");
}

#[test]
fn gives_each_row_of_two_matrices_a_lane() {
    optimizes(include_str!("../../benches/kernels/two_matrix_vectors.c"), "simd for i");
}

#[test]
fn tiles_a_stencil_in_time() {
    optimizes(include_str!("../../benches/kernels/jacobi.c"), "trapezoid for t");
}

#[test]
fn runs_a_relaxation_in_waves() {
    optimizes(include_str!("../../benches/kernels/gauss_seidel.c"), "parallel for t");
}

#[test]
fn sets_apart_the_iteration_that_others_need() {
    optimizes(include_str!("../../benches/kernels/shortest_paths.c"), "simd split for j");
}

#[test]
fn a_tile_under_an_unrolled_window_asks_for_its_vectors() {
    let sandbox = Sandbox::with(&[("in.c", include_str!("../../benches/kernels/convolution_layer.c"))]);
    let wide = "--vector-bytes 64 --registers 32 --caches 48K,1M,32M --cores 2";
    sandbox.run(&format!("optimize in.c -o out.c --sketch out.txt {wide}")).exits(0);
    assert!(sandbox.read("out.txt").contains("simd for x"), "{}", sandbox.read("out.txt"));
}

#[test]
fn a_minimum_is_left_to_the_compiler() {
    let sandbox = Sandbox::with(&[("in.c", include_str!("../../benches/kernels/shortest_paths.c"))]);
    sandbox.run(&format!("optimize in.c -o out.c {CPU}")).exits(0);
    assert!(sandbox.read("out.c").contains("omp simd") && !sandbox.read("out.c").contains("has_vectors"));
}

#[test]
fn walking_pointers_lead_to_tiles() {
    let source = "void kernel(int n, const double *weights, const double *in, double *out) {
  for (int b = 0; b < n; b++, in += n) {
    const double *w = weights;
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += *w++ * in[k];
      *out++ = sum;
    }
  }
}
";
    optimizes(source, "normalize");
}

#[test]
fn blocks_a_factorisation() {
    optimizes(include_str!("../../benches/kernels/lu.c"), "split for k");
}

#[test]
fn names_and_spellings_do_not_change_the_schedule() {
    let shape_of = |[i, j, k]: [&str; 3], cell: &str, is_swapped: bool| {
        let mut stores = [format!("c[{cell}] = sum;"), format!("d[{cell}] = 1;")];
        stores.rotate_left(usize::from(is_swapped));
        let source = format!(
            "void kernel(int n, float *c, float *d, const float *a, const float *b) {{
  for (int {i} = 0; {i} < n; {i}++)
    for (int {j} = 0; {j} < n; {j}++) {{
      float sum = 0;
      for (int {k} = 0; {k} < n; {k}++) sum += a[{i} * n + {k}] * b[{k} * n + {j}];
      {}
    }}
}}
",
            stores.join(" ")
        );
        let sandbox = Sandbox::with(&[("in.c", &source)]);
        sandbox.run(&format!("optimize in.c -o out.c --sketch out.txt {CPU}")).exits(0);
        let sketch = sandbox.read("out.txt");
        let loops = sketch.split("then").next().unwrap().lines().filter(|line| !line.starts_with("at "));
        let numbered =
            |word: &str| [i, j, k].iter().position(|own| *own == word).map_or(word.into(), |at| format!("#{at}"));
        Vec::<String>::from_iter(loops.flat_map(str::split_whitespace).map(numbered))
    };
    let plain = shape_of(["i", "j", "k"], "i * n + j", false);
    assert!(plain.contains(&"stage".into()), "{plain:?}");
    assert_eq!(shape_of(["k", "i", "j"], "i + n * k", false), plain);
    assert_eq!(shape_of(["row", "t", "x"], "(row + 1) * n + t - n", true), plain);
}

#[test]
fn leaves_small_calls_to_the_original_code() {
    let driver = r#"#include <stdio.h>
#include <stdlib.h>
static int started;
int omp_in_parallel(void) { return started = 1; }
#include "out.c"
int main(int count, char **words) {
  int n = atoi(words[count - 1]);
  kernel(n, calloc(n * n, 8), calloc(n * n, 8), calloc(n * n, 8));
  printf("%d", started);
}
"#;
    let sandbox = Sandbox::with(&[("in.c", include_str!("../../benches/kernels/gemm.c")), ("main.c", driver)]);
    sandbox.run(&format!("optimize in.c -o out.c {CPU}")).exits(0);
    for (flags, size, started) in [("", "4", "0"), ("", "300", "1"), ("-DOPTITRUST_ANY_SIZE", "4", "1")] {
        assert_eq!(
            sandbox.shell(&format!("gcc -fopenmp {flags} main.c -o main && ./main {size}")).exits(0).stdout,
            started
        );
    }
}

#[test]
fn fuses_nests_that_share_a_matrix() {
    let source = "void kernel(int n, double b[n][n], double c[n][n], double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i][j] = 2 * a[i][j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) c[i][j] = a[i][j] - b[i][j];
}
";
    optimizes(source, "cFunDef");
}

#[test]
fn lists_other_shapes() {
    let sandbox = Sandbox::with(&[("in.c", include_str!("../../benches/kernels/transposed_vector.c"))]);
    let listed = sandbox.run(&format!("optimize in.c --top 9 {CPU}"));
    listed.exits(0).says("// 3. about").says("simd for i");
}

#[test]
fn refuses_a_size_for_no_variable() {
    let sandbox =
        Sandbox::with(&[("in.c", include_str!("../../benches/kernels/transpose.c")), ("s.txt", "for j { ... }")]);
    sandbox.run("explore s.txt in.c --arg n=40").exits(0);
    for command in ["explore s.txt", "optimize"] {
        sandbox.run(&format!("{command} in.c --arg m=40")).exits(2).says("has no argument `m`");
    }
}

#[test]
fn handles_every_nest() {
    optimizes(include_str!("../../benches/kernels/lu_solve.c"), "then");
}

#[test]
fn keeps_a_window_in_registers() {
    optimizes(include_str!("../../benches/kernels/fir_filter.c"), "stage sum");
}

#[test]
fn jams_the_taps_of_a_small_window() {
    optimizes(include_str!("../../benches/kernels/convolution.c"), "unroll for dx");
}

#[test]
fn keeps_two_sums_over_one_matrix_together() {
    optimizes(include_str!("../../benches/kernels/normal_equations.c"), "stage t");
}

#[test]
fn tiles_a_table_of_intervals() {
    optimizes(include_str!("../../benches/kernels/rna_folding.c"), "split for k");
}

#[test]
fn passes_over_a_slight_gain() {
    let sandbox = Sandbox::with(&[("in.c", include_str!("../../benches/kernels/toeplitz.c"))]);
    sandbox.run(&format!("optimize in.c -o out.c {CPU}")).exits(0).says("unchanged");
}

#[test]
fn jams_rows_that_wait() {
    optimizes(include_str!("../../benches/kernels/time_warping.c"), "unroll for i");
}

#[test]
fn schedules_a_pipeline() {
    optimizes(include_str!("../../benches/kernels/unsharp_mask.c"), "compute rows");
}

#[test]
fn leaves_alone_what_it_cannot_improve() {
    let source = "void kernel(int n, double *a) {\n  for (int i = 1; i < n; i++) a[i] += a[i - 1];\n}\n";
    let sandbox = Sandbox::with(&[("in.c", source)]);
    sandbox.run("optimize in.c -o out.c").exits(0).says("unchanged");
    assert_eq!(sandbox.read("out.c"), source);
    assert_eq!(sandbox.run("optimize in.c -o out.c --json").exits(0).json()["egraph"]["nodes"], 0);
}

#[test]
fn fill_optimises_only_what_the_sketch_leaves_open() {
    let source = "void kernel(int n, float *a, float *b, const float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i * n + j] = i;
  for (int p = 0; p < n; p++)
    for (int q = 0; q < n; q++) b[p] += c[q * n + p];
}
";
    let sandbox = Sandbox::with(&[("in.c", source), ("sketch.txt", "for j { for i { a = _; } }")]);
    sandbox.run("explore sketch.txt in.c -o plain.c").exits(0);
    sandbox.run("explore sketch.txt in.c -o out.c --fill").exits(0);
    let filled = sandbox.read("out.c");
    assert!(filled.contains("simd") && !sandbox.read("plain.c").contains("simd"));
    assert!(filled.find("int j") < filled.find("int i"));
    sandbox.run(VERIFY).exits(0);
}
