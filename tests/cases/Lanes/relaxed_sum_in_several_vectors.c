// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32 --fp relaxed
// shows: ot_float8 sum_parts4
float kernel(int n, const float *a, const float *b) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}
