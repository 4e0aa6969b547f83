// Many system headers, whose types and macros the function uses; they must stay as include lines.
// sketch: parallel for i { y = _; }
// shows: pragma\s+omp\s+parallel
// shows: #include <stdatomic\.h>
// shows: (?s)pragma\s+omp\s+parallel.*DBL_EPSILON
// shows: assert\s*\(
#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void kernel(int32_t n, const double *restrict x, double *restrict y, bool clip) {
  assert(n >= 0);
  for (ptrdiff_t i = 0; i < n; i++)
    y[i] = clip ? fmax(x[i], DBL_EPSILON) : x[i] * M_PI + UINT8_MAX;
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static double *fresh(size_t count) {
  double *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = draw();
  return p;
}
static void retire(double *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    double *x = fresh(n), *y = fresh(n);
    kernel(n, x, y, true);
    kernel(n, y, x, false);
    retire(x, n); retire(y, n);
  }
  printf("%016llx\n", hash);
}
