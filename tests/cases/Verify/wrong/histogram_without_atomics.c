// command: verify
// expect: refuse
// says: has a race on `counts
#include <stdint.h>

void kernel(int n, const uint8_t *x, int *counts) {
  for (int i = 0; i < n; i++) counts[x[i] >> 4]++;
}
// file: b.c
#include <stdint.h>

void kernel(int n, const uint8_t *x, int *counts) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) counts[x[i] >> 4]++;
}
