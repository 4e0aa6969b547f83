// script: Loop.tile(8, [cFor("j")], index="bj")
// script: Omp.simd([cFor("j")])
// flags: --vector-bytes 0
// shows: omp simd
// lacks: vector_size|min\(
void kernel(int n, float *restrict y, const float *restrict x) {
  for (int j = 0; j < n; j++) y[j] += x[j];
}
