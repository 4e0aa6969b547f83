// command: verify
// shows: is proved equal
#include <stdint.h>

int kernel(int n, const uint32_t *x) {
  int total = 0;
  for (int i = 0; i < n; i++)
    for (int bit = 0; bit < 32; bit++) total += x[i] >> bit & 1;
  return total;
}
// file: b.c
#include <stdint.h>

int kernel(int n, const uint32_t *x) {
  int total = 0;
  for (int i = 0; i < n; i++) total += __builtin_popcount(x[i]);
  return total;
}
