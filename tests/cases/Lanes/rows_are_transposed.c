// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32
// shows: join_float4\(
// shows: r \+= 16
void kernel(int rows, int n, const float *m, const float *v, float *out) {
  for (int r = 0; r < rows; r++) {
    float sum = 0;
    for (int k = 1; k <= n; k++) sum += m[r * (n + 1) + k] * v[k];
    out[r] = sum;
  }
}
