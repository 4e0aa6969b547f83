// command: verify
// shows: is proved equal
#include <stdint.h>

void kernel(int n, const uint8_t *x, int *counts) {
  for (int i = 0; i < n; i++) counts[x[i] >> 4]++;
}
// file: b.c
#include <stdint.h>

void kernel(int n, const uint8_t *x, int *counts) {
  int own[2][16] = {{0}};
  for (int i = 0; i < n; i++) own[i & 1][x[i] >> 4]++;
  for (int bin = 0; bin < 16; bin++) counts[bin] += own[0][bin] + own[1][bin];
}
