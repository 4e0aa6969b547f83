// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: i_first = ot_min\(
void kernel(int n, const float *a, float *b) {
  for (int i = 0; i < n; i++) b[i] = a[i] > 0 ? a[i] * 2 : a[i] + 1;
}
