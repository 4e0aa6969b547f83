// command: verify
// shows: is proved equal
#include <math.h>

void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = fabsf(x[i]);
}
// file: b.c
#include <stdint.h>

static float magnitude(float x) {
  union { float real; uint32_t bits; } both = {x};
  both.bits &= 0x7fffffff;
  return both.real;
}

void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = magnitude(x[i]);
}
