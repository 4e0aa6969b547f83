//! The instructions that an output names give what the scalar code gives, on each processor and on awkward numbers.
//! The prover reads the portable C beside them, so nothing else checks them.

use crate::sandbox::{Sandbox, is_installed};

const KERNELS: &str = r#"
#include <math.h>
#include <stdlib.h>
#define ROUNDINGS(name, real, f) \
  void name(int n, const real *restrict a, const real *restrict b, real *restrict r) { \
    for (int i = 0; i < n; i++) { \
      r[i] = floor##f(a[i]); \
      r[n + i] = ceil##f(a[i]); \
      r[2 * n + i] = trunc##f(a[i]); \
      r[3 * n + i] = rint##f(a[i]); \
      r[4 * n + i] = round##f(a[i]); \
      r[5 * n + i] = sqrt##f(fabs##f(a[i])); \
      r[6 * n + i] = fmin##f(a[i], b[i]) + 0; \
      r[7 * n + i] = fmax##f(a[i], b[i]) + 0; \
      r[8 * n + i] = a[i] < b[i] ? a[i] : b[i]; \
      r[9 * n + i] = a[i] < b[i] ? b[i] : a[i]; \
      if (i > 0 && a[i] > b[i]) r[10 * n + i] = a[i - 1] * 2; \
    } \
  }
enum { N = 1024 };
ROUNDINGS(singles, float, f)
ROUNDINGS(doubles, double, )
void whole(int n, const float *restrict a, const int *restrict k, int *restrict r) {
  for (int i = 0; i < n; i++) {
    int steps = 0, left = abs(k[i] / 2);
    unsigned bits = k[i];
    while (left > 100) left /= 7, steps++;
    r[i] = (int)lrintf(fminf(fmaxf(a[i], -1e18f), 1e18f));
    r[n + i] = (k[i] > steps ? k[i] : steps) ^ (bits < 77777u ? bits : 77777u);
  }
}
void rows(int n, const short *restrict s, const signed char *restrict c, const unsigned char *restrict u,
          const float *restrict a, unsigned *restrict r, float *restrict sums) {
  for (int i = 0; i < n / 32; i++) {
    unsigned wide = 0;
    int narrow = 0;
    float sum = 0;
    for (int k = 0; k < n / 8 + 3; k++) wide += s[16 * i + k] * s[k];
    for (int k = 0; k < n / 8 + 3; k++) narrow += c[16 * i + k] * u[k];
    for (int k = 0; k < n / 8 + 3; k++) sum += a[17 * i + k];
    r[i] = wide + narrow;
    sums[i] = sum;
  }
}
"#;

const MAIN: &str = r#"
#include KERNELS
#include <stdio.h>
static const double awkward[32] = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.49999997f, 0.49999999999999994, -0.7, 1e-40, 8388607.5,
  8388609, 4503599627370495.5, 4503599627370497, 2147483520, 2147483648, -2147483648.0, -2147483904.0, 5e9, -3e17, 1e30, INFINITY, -INFINITY,
  NAN, 3, -1, 7.25, 1e6, -32767.5, 255.5, 1.0000001};
static float a[N], b[N], tame[N], r[11 * N];
static double x[N], y[N], z[11 * N];
static int k[N], whole_results[2 * N];
static short s[N];
static signed char c[N];
static unsigned char u[N];
int main(void) {
  for (int i = 0; i < N; i++) {
    a[i] = x[i] = awkward[i % 32], b[i] = y[i] = awkward[i / 32];
    k[i] = i * 2654435761u, c[i] = k[i] >> 9, u[i] = k[i] >> 17, tame[i] = c[i] / 3.0f;
    s[i] = i % 5 < 3 ? -32768 : k[i] >> 11;
  }
  singles(N, a, b, r);
  doubles(N, x, y, z);
  for (int i = 0; i < 11 * N; i++) printf("%a %a\n", isnan(r[i]) ? NAN : r[i], isnan(z[i]) ? NAN : z[i]);
  whole(N, a, k, whole_results);
  for (int i = 0; i < 2 * N; i++) printf("%d\n", whole_results[i]);
  rows(N, s, c, u, tame, (unsigned *)k, r);
  for (int i = 0; i < N / 32; i++) printf("%d %a\n", k[i], r[i]);
}
"#;

/// `runner` is what runs the program, if this machine can.
fn agrees(cc: &str, flags: &str, runner: Option<&str>, instructions: &[&str]) {
    let script = "Omp.simd([nbMulti, cFor('i')])";
    let sandbox = Sandbox::with(&[("in.c", KERNELS), ("main.c", MAIN), ("s.star", script)]);
    let flags = format!("-O2 -ffp-contract=off -fopenmp-simd {flags}");
    sandbox.run(&format!("replay s.star in.c --cc '{cc}' --cflags '{flags}' -o out.c")).exits(0);
    let assembly = sandbox.shell(&format!("{cc} {flags} -Wall -Wextra -Werror -S out.c -o -")).exits(0).stdout;
    instructions.iter().for_each(|name| assert!(assembly.contains(name), "{cc} {flags} has no {name}"));
    let printed = |file: &str, more: &str| {
        sandbox.shell(&format!("{cc} {flags} {more} '-DKERNELS=\"{file}\"' main.c -o main -lm")).exits(0);
        runner.map(|runner| sandbox.shell(&format!("{runner} ./main")).exits(0).stdout)
    };
    let expected = printed("in.c", "");
    for more in ["", "-DOPTITRUST_PORTABLE"] {
        let found = printed("out.c", more);
        let lines = expected.iter().zip(&found).flat_map(|(expected, found)| expected.lines().zip(found.lines()));
        assert_eq!(lines.enumerate().find(|(_, (expected, found))| expected != found), None, "{cc} {flags} {more}");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn on_x86() {
    let has_avx2 = is_x86_feature_detected!("avx2").then_some("");
    let has_avx512 = (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512dq")).then_some("");
    agrees(
        "gcc",
        "-mavx2",
        has_avx2,
        &["vroundps", "vmaxpd", "vpmaddwd", "vmovmskps", "vinsertf128", "vpmovsxbw", "vmaskmovpd"],
    );
    agrees(
        "gcc",
        "-march=skylake-avx512 -masm=intel",
        has_avx512,
        &["vrndscalepd", "vpmovd2m", "vinsertf64x4", "vpmovq2m"],
    );
    if is_installed("clang-19") {
        agrees("clang-19", "-march=skylake-avx512", has_avx512, &["vrndscaleps", "vpmaddwd"]);
    }
}

#[test]
fn on_arm() {
    if is_installed("aarch64-linux-gnu-gcc") && is_installed("qemu-aarch64") {
        agrees("aarch64-linux-gnu-gcc", "-static", Some("qemu-aarch64"), &["frinta", "fmaxnm", "smull2", "umaxv"]);
    }
}
