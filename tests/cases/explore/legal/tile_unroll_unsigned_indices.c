// Tiles size_t and unsigned loops and unrolls a tile that may be short; no bound may wrap at size 0.
// sketch: for i by 10 {
// sketch:   for j by 4 {
// sketch:     for i {
// sketch:       unroll for j { y += _; }
// sketch:     }
// sketch:   }
// sketch: }
// shows: \b10[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

void kernel(size_t n, unsigned m, const double *restrict A, const double *restrict x, double *restrict y) {
  for (size_t i = 0; i < n; i++)
    for (unsigned j = 0; j < m; j++)
      y[i] += A[i * m + j] * x[j];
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
  const int sizes[] = {0, 1, 3, 8, 14, 37};
  for (int s = 0; s < 6 * 6; s++) {
    int n = sizes[s / 6], m = sizes[s % 6];
    double *A = fresh(n * m), *x = fresh(m), *y = fresh(n);
    kernel(n, m, A, x, y);
    retire(A, n * m); retire(x, m); retire(y, n);
  }
  printf("%016llx\n", hash);
}
