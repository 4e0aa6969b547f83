// options: --fp relaxed --arg n=8192
// data: NEW(float, z, 4 * 8192, 2 * UNIT) NEW(float, c, 8192, UNIT) NEW(float, h, 8192, 0)
// call: kernel(8192, z, c, h)
#include <math.h>
static inline float logistic(float x) { return 1.0f / (1.0f + expf(-x)); }
void kernel(int n, const float *z, float *cell, float *hidden) {
  for (int j = 0; j < n; j++) {
    cell[j] = logistic(z[n + j]) * cell[j] + logistic(z[j]) * tanhf(z[2 * n + j]);
    hidden[j] = logistic(z[3 * n + j]) * tanhf(cell[j]);
  }
}
