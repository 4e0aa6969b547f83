// command: verify
// expect: refuse
// says: --fp relaxed
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
#include <math.h>

void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = fmaf(a, x[i], y[i]);
}
