// command: verify
// shows: is proved equal
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
#include <immintrin.h>
#include <stdint.h>

void kernel(int n, float a, const float *x, float *y) {
  int i = 0;
  while (i < n && (uintptr_t)(y + i) % 16) y[i] += a * x[i], i++;
  for (; i + 4 <= n; i += 4)
    _mm_store_ps(y + i, _mm_add_ps(_mm_load_ps(y + i), _mm_mul_ps(_mm_set1_ps(a), _mm_loadu_ps(x + i))));
  for (; i < n; i++) y[i] += a * x[i];
}
