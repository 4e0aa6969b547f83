// command: optimize
// cflags: -O1 -fsanitize=undefined -fno-sanitize-recover=all
// A vector may not be more aligned than its cells.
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

typedef float loose __attribute__((aligned(1)));
void kernel(int n, const loose *a, const loose *b, loose *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
int main(void) {
  int n = 77; char *raw = malloc(12 * n * n + 1); loose *a = (loose *)(raw + 1);
  for (int i = 0; i < 3 * n * n; i++) a[i] = frnd();
  kernel(n, a, a + n * n, a + 2 * n * n); digest(raw + 1, 12 * n * n);
}
