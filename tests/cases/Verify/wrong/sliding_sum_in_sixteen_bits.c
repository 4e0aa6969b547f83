// command: verify
// expect: refuse
// says: `y\[
#include <stdint.h>

void kernel(int n, int w, const uint8_t *x, int *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int k = 0; k < w; k++) y[i] += x[i + k];
  }
}
// file: b.c
#include <stdint.h>

void kernel(int n, int w, const uint8_t *x, int *y) {
  if (n <= 0) return;
  uint16_t sum = 0;
  for (int k = 0; k < w; k++) sum += x[k];
  y[0] = sum;
  for (int i = 1; i < n; i++) y[i] = w > 0 ? sum += x[i + w - 1] - x[i - 1] : 0;
}
