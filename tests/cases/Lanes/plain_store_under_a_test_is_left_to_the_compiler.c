// script: Omp.simd([cFor("j")])
// shows: #pragma omp simd
// lacks: has_vectors
void kernel(int n, float *peak, const float *x) {
  for (int j = 0; j < n; j++)
    if (x[j] > peak[j]) peak[j] = x[j];
}
