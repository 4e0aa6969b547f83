// command: verify
// shows: is proved equal
#include <math.h>

void kernel(int n, const float *x, float *y) {
  float top = -INFINITY, sum = 0;
  for (int i = 0; i < n; i++) top = fmaxf(top, x[i]);
  for (int i = 0; i < n; i++) sum += expf(x[i] - top);
  for (int i = 0; i < n; i++) y[i] = expf(x[i] - top) / sum;
}
// file: b.c
#include <math.h>

void kernel(int n, const float *x, float *y) {
  float top = -INFINITY, sum = 0;
  for (int i = 0; i < n; i++) top = fmaxf(top, x[i]);
  for (int i = 0; i < n; i++) sum += y[i] = expf(x[i] - top);
  for (int i = 0; i < n; i++) y[i] /= sum;
}
