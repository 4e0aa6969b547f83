// command: verify
// shows: is proved equal
#include <assert.h>

void kernel(int n, float a, const float *x, float *y) {
  assert(n % 16 == 0);
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i += 16)
    for (int k = i; k < i + 16; k++) y[k] += a * x[k];
}
