// command: verify
// expect: refuse
// says: `c\[
#include <stdint.h>

void kernel(int n, const uint8_t *a, const uint8_t *b, uint8_t *c) {
  for (int i = 0; i < n; i++) c[i] = a[i] * b[i] / 255;
}
// file: b.c
#include <stdint.h>

void kernel(int n, const uint8_t *a, const uint8_t *b, uint8_t *c) {
  for (int i = 0; i < n; i++) c[i] = a[i] * b[i] * 257 >> 16;
}
