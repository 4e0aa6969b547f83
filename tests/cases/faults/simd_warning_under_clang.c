// command: optimize
// flags: --cc clang-19
// cc: clang-19
// cflags: -Werror -Wno-unused-function
// The output must compile without new warnings.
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

void kernel(int h, int w, const float *x, float *y) {
  for (int j = 0; j < w; j++)
    for (int i = 0; i < h; i++) y[i * w + j] = 1 / (1 + expf(-x[i * w + j])) + sqrtf(fabsf(x[i * w + j]) + 1);
}
int main(void) {
  int h = 67, w = 131; NEW(float, s, h * w, frnd()); NEW(float, d, h * w, 0);
  kernel(h, w, s, d); digest(d, 4 * h * w);
}
