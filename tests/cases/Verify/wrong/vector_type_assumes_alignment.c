// command: verify
// expect: refuse
// says: alignment of 16 bytes
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
#include <string.h>

typedef float lanes __attribute__((vector_size(4 * sizeof(float))));

void kernel(int n, float a, const float *x, float *y) {
  int i = 0;
  for (; i + 4 <= n; i += 4) *(lanes *)(y + i) += (lanes){a, a, a, a} * *(const lanes *)(x + i);
  if (i < n) {
    lanes rest = {0};
    memcpy(&rest, x + i, (n - i) * sizeof(float));
    rest *= a;
    for (int lane = 0; lane < n - i; lane++) y[i + lane] += rest[lane];
  }
}
