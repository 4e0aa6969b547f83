// command: verify
// shows: is proved equal
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
#include <immintrin.h>

void kernel(int n, float a, const float *x, float *y) {
  __m256 factor = _mm256_set1_ps(a);
  int i = 0;
  for (; i + 8 <= n; i += 8)
    _mm256_storeu_ps(y + i, _mm256_add_ps(_mm256_loadu_ps(y + i), _mm256_mul_ps(factor, _mm256_loadu_ps(x + i))));
  for (; i < n; i++) y[i] += a * x[i];
}
