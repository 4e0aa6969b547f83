// script: Omp.simd([cFor("j")])
// shows: (?s)if \(.*ot_apart.*for \(int i
void kernel(int n, int m, double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] += b[j];
}
