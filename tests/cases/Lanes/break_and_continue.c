// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
void kernel(int n, int m, const double *a, double *b) {
  for (int i = 0; i < n; i++) {
    if (a[i] < -0.5) continue;
    double x = a[i];
    for (int k = 0; k < 4; k++) {
      if (k == m) continue;
      x = x * 0.5 + k;
      if (x > 1.25) break;
      b[i] += x;
    }
    b[i] -= x;
  }
}
