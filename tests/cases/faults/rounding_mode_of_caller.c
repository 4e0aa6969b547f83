// command: optimize
// cflags: -frounding-math
// Workers do not share the caller's rounding mode.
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

#include <fenv.h>
#pragma STDC FENV_ACCESS ON
void kernel(int n, const double *a, const double *b, double *hi) {
  int old = fegetround();
  fesetround(FE_UPWARD);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) hi[i * n + j] += a[i * n + k] * b[k * n + j];
  fesetround(old);
}
int main(void) {
  int n = 200; NEW(double, a, n * n, frnd()); NEW(double, b, n * n, frnd()); NEW(double, c, n * n, 0);
  int team = 0;
#pragma omp parallel reduction(+ : team)
  team++; /* the program has used OpenMP before */
  kernel(n, a, b, c); digest(c, 8 * n * n);
}
