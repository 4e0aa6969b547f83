// command: optimize
// megabytes: 60
// A scalar may grow to a tile, not to every pair of indices.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t seed = 12345;
static inline int rnd(void) { seed = seed * 1664525u + 1013904223u; return (int)(seed >> 9); }
static inline double frnd(void) { return rnd() % 2001 / 997.0 - 1; }
static inline void digest(const void *p, size_t bytes) {
  uint64_t h = 1469598103934665603u;
  for (size_t b = 0; b < bytes; b++) h = (h ^ ((const unsigned char *)p)[b]) * 1099511628211u;
  printf("%016llx\n", (unsigned long long)h);
}
#define NEW(T, name, count, value) T *name = malloc(sizeof(T) * (count)); for (long q = 0; q < (count); q++) name[q] = (value)

void kernel(int n, int k, int d, const float *pts, const float *ctr, int *label) {
  for (int i = 0; i < n; i++) {
    float best = INFINITY; int arg = -1;
    for (int c = 0; c < k; c++) {
      float dist = 0;
      for (int f = 0; f < d; f++) { float e = pts[i * d + f] - ctr[c * d + f]; dist += e * e; }
      if (dist < best) { best = dist; arg = c; }
    }
    label[i] = arg;
  }
}
int main(void) {
  int n = 200000, k = 512, d = 3; NEW(float, p, n * d, frnd()); NEW(float, c, k * d, frnd()); NEW(int, l, n, 0);
  kernel(n, k, d, p, c, l); digest(l, 4 * n);
}
