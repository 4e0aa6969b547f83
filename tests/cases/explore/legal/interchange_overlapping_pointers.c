// The two pointers are passed at every distance, from disjoint to equal; the run-time test must keep each result.
// sketch: for j {
// sketch:   for i { dst = _; }
// sketch: }
// shows: (?s)for\s*\([^;]*\bj\w*\s*=.*for\s*\([^;]*\bi\w*\s*=
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, const double *src, double *dst) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      dst[j * n + i] = src[i * m + j] * 0.5 + 1.0;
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
  const int sizes[] = {0, 1, 2, 5, 11};
  for (int s = 0; s < 5 * 5; s++) {
    int n = sizes[s / 5], m = sizes[s % 5];
    for (int shift = 0; shift <= 2 * n * m; shift++) {
      double *pool = fresh(3 * n * m);
      kernel(n, m, pool + n * m, pool + shift);
      retire(pool, 3 * n * m);
    }
  }
  printf("%016llx\n", hash);
}
