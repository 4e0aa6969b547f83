// sketch: store sum in C
// sketch: for k by 5 { stage B as pB
// sketch:   for i by 3 { stage A as pA
// sketch:     for j by 8 { stage C as c
// sketch:       for k { unroll for i { simd for j { sum += _; } } } } } }
// flags: --vector-bytes 32
// shows: c\[iu\]\[jv\] \+=
// lacks: \)c\[[^;]*\+=
void kernel(int m, int n, int p, double *C, const double *A, const double *B) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++) sum += A[k * m + i] * B[j * p + k];
      C[i * n + j] = sum;
    }
}
