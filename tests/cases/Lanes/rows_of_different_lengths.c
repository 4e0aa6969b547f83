// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
void kernel(long n, const float *restrict a, float *restrict b) {
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long j = i % 3; j < 3 && j < n; j++) sum += a[j] * a[i];
    for (int k = i & 1; k < 2; k++) sum *= 3;
    b[i] = sum;
  }
}
