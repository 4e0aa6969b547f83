// Splits a loop across a scalar that cannot be recomputed; at the largest size its expansion does not fit on the stack.
// sketch: for i {
// sketch:   t = _;
// sketch:   x = _;
// sketch: }
// sketch: for i { y = _; }
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, double *restrict x, double *restrict y) {
  double t;
  for (int i = 1; i < n; i++) {
    t = x[i] * x[i] + 0.25;
    x[i] = 1.0 / t;
    y[i] = y[i - 1] * 0.5 + t;
  }
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  unsigned long long h = hash;
  for (size_t q = 0; q < bytes; q++) h = (h ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
  hash = h;
}
static double *fresh(size_t count) {
  double *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = draw();
  return p;
}
static void retire(double *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 37, 1100003};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    double *x = fresh(n), *y = fresh(n);
    kernel(n, x, y);
    retire(x, n); retire(y, n);
  }
  printf("%016llx\n", hash);
}
