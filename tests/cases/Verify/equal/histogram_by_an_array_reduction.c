// command: verify
// shows: is proved equal
#include <stdint.h>

void kernel(int n, const uint8_t *x, int *counts) {
  for (int i = 0; i < n; i++) counts[x[i] >> 4]++;
}
// file: b.c
#include <stdint.h>

void kernel(int n, const uint8_t *x, int *counts) {
#pragma omp parallel for reduction(+ : counts[:16])
  for (int i = 0; i < n; i++) counts[x[i] >> 4]++;
}
