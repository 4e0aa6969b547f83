// script: Omp.simd([nbMulti, cFor("i")])
// shows: (?s)if \(ot_apart.*if \(ot_apart
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i] += b[i];
  int positive = 0;
  for (int k = 0; k < n; k++) positive += a[k] > 0;
  for (int i = 0; i < positive; i++) a[i] *= b[i];
}
