// sketch: for j by 8 { for i by 2 { stage c for k { unroll for i { simd for j { c += _; } } } } }
// flags: --vector-bytes 32
// shows: ot_double4 c_copy\[
void kernel(int n, double *c, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += x[k * n + i] * x[k * n + j];
}
