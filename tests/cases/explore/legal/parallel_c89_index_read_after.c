// Variables declared at the top must become private, and i is read after the loop, even when it never ran.
// sketch: parallel for i {
// sketch:   acc = _;
// sketch:   for j { acc += _; }
// sketch:   norm = _;
// sketch: }
// shows: pragma\s+omp\s+parallel
#include <stdio.h>
#include <stdlib.h>

int kernel(int n, int m, const double *restrict A, double *restrict norm) {
  int i, j;
  double acc;
  for (i = 0; i < n; i++) {
    acc = 0.0;
    for (j = 0; j < m; j++)
      acc += A[i * m + j] * A[i * m + j];
    norm[i] = acc;
  }
  return i;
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
  const int sizes[] = {0, 1, 2, 13, 401};
  for (int s = 0; s < 5 * 5; s++) {
    int n = sizes[s / 5], m = sizes[s % 5];
    double *A = fresh(n * m), *norm = fresh(n);
    int last[] = {kernel(n, m, A, norm), kernel(-3, m, A, norm)};
    digest(last, sizeof last);
    retire(A, n * m); retire(norm, n);
  }
  printf("%016llx\n", hash);
}
