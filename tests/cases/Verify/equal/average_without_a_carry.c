// command: verify
// shows: is proved equal
#include <stdint.h>

void kernel(int n, const uint8_t *a, const uint8_t *b, uint8_t *c) {
  for (int i = 0; i < n; i++) c[i] = (a[i] + b[i]) / 2;
}
// file: b.c
#include <stdint.h>

void kernel(int n, const uint8_t *a, const uint8_t *b, uint8_t *c) {
  for (int i = 0; i < n; i++) c[i] = (a[i] & b[i]) + ((a[i] ^ b[i]) >> 1);
}
