// Tiles a triangle whose inner bound is j <= i; each sum keeps its order.
// sketch: for i by 12 {
// sketch:   for j by 10 {
// sketch:     for i {
// sketch:       for j { y += _; }
// sketch:     }
// sketch:   }
// sketch: }
// shows: \b12[uUlL]*\b
// shows: \b10[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, const double *restrict L, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      y[i] += L[i * n + j] * x[j];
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
  const int sizes[] = {0, 1, 2, 11, 13, 24, 61};
  for (int s = 0; s < 7; s++) {
    int n = sizes[s];
    double *L = fresh(n * n), *x = fresh(n), *y = fresh(n);
    kernel(n, L, x, y);
    retire(L, n * n); retire(x, n); retire(y, n);
  }
  printf("%016llx\n", hash);
}
