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
fn keeps_sums_of_one_loop_together() {
    optimizes(include_str!("../../benches/kernels/two_matrix_vectors.c"), "stage t");
}

#[test]
fn tiles_a_stencil_in_time() {
    optimizes(include_str!("../../benches/kernels/jacobi.c"), "skew for i");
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
fn fuses_two_sums_over_one_matrix() {
    optimizes(include_str!("../../benches/kernels/normal_equations.c"), "cFunDef");
}

#[test]
fn passes_over_a_slight_gain() {
    let sandbox = Sandbox::with(&[("in.c", include_str!("../../benches/kernels/rna_folding.c"))]);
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
