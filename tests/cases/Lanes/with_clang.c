// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
// cc: clang-19
void kernel(int n, const double *a, float *b) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0 && b[i] < 1) b[i] += a[i] * 2;
}
