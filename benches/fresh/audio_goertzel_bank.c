// data: NEW(float, x, 2048, UNIT) NEW(float, c, 96, 1.9 * UNIT) NEW(float, p, 96, 0)
// call: kernel(2048, 96, x, c, p)
#include <stddef.h>
void kernel(size_t samples, size_t bins, const float *x, const float *coeff, float *power) {
  for (size_t b = 0; b < bins; b++) {
    float s1 = 0, s2 = 0;
    for (size_t t = 0; t < samples; t++) {
      const float s0 = x[t] + coeff[b] * s1 - s2;
      s2 = s1;
      s1 = s0;
    }
    power[b] = s1 * s1 + s2 * s2 - coeff[b] * s1 * s2;
  }
}
