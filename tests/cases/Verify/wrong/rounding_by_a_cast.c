// command: verify
// expect: refuse
// says: `y\[
#include <math.h>

void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = floorf(x[i]);
}
// file: b.c
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = (long)x[i];
}
