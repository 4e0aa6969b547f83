// script: Omp.simd([cFor("j")])
// flags: --vector-bytes 32
// shows: if \(ot_any_int8\(\w+\)\)\s+ot_store_float8_under
void kernel(int n, float *peak, const float *x) {
  for (int j = 0; j < n; j++)
    if (x[j] > peak[j]) peak[j] = 0.5f * x[j];
}
