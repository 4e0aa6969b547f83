// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
void kernel(int n, const float *a, float *b) {
  for (int i = 0; i < n; i++) {
    int left = i - 1;
    b[i] = (left >= 0 ? a[left] * 2 : 0) + (i + 1 < n && a[i + 1] > 0 ? a[i + 1] * 3 : 1);
  }
}
