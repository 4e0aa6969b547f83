// command: verify
// shows: is proved equal
#include <stdint.h>

void kernel(int n, const int16_t *x, const int16_t *y, int16_t *z) {
  for (int i = 0; i < n; i++) {
    int s = x[i] + y[i];
    z[i] = s > 32767 ? 32767 : s < -32768 ? -32768 : s;
  }
}
// file: b.c
#include <immintrin.h>
#include <stdint.h>

void kernel(int n, const int16_t *x, const int16_t *y, int16_t *z) {
  int i = 0;
  for (; i + 8 <= n; i += 8) {
    __m128i a = _mm_loadu_si128((const __m128i *)(x + i)), b = _mm_loadu_si128((const __m128i *)(y + i));
    _mm_storeu_si128((__m128i *)(z + i), _mm_adds_epi16(a, b));
  }
  for (; i < n; i++) {
    int s = x[i] + y[i];
    if (s != (int16_t)s) s = (s >> 31) ^ 32767;
    z[i] = s;
  }
}
