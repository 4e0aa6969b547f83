// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: ot_has_vectors
// lacks: i_first
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] > 0 ? a[i] * 2 : a[i] + 1;
}
