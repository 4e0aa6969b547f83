// script: Omp.simd([cFor("j")])
// flags: --vector-bytes 32
// shows: omp simd
// lacks: vector_size
void kernel(float *restrict y, const float *restrict x) {
  for (int j = 0; j < 16; j++) y[j] += 0.1 * x[j];
}
