// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
void kernel(int n, int d, const unsigned char *a, const float *x, int *b) {
  for (int i = 0; i < n; i++) {
    if (a[i] != 0 && x[i] > 0) b[i] = 1000 / a[i];
    else if (d > 0 && x[i] > -2 && x[i] < 2) b[i] = (int)(x[i] * 100) + 77 % d;
  }
}
