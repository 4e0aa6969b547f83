// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32 --fp relaxed
// shows: sum_parts\d*\[row\] \+=
void kernel(int rows, int n, const float *m, const float *v, float *out) {
  for (int r = 0; r < rows; r++) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum = sum + m[r * n + k] * v[k];
    out[r] = sum;
  }
}
