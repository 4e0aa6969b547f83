// Fuses a loop over i with a loop over k that only looks backward.
// sketch: for k {
// sketch:   b = _;
// sketch:   c = _;
// sketch: }
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, const double *restrict a, double *restrict b, double *restrict c) {
  for (int i = 1; i < n; i++)
    b[i] = a[i] * a[i] + 1.0;
  for (int k = 1; k < n; k++)
    c[k] = b[k] - b[k - 1];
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
    double *a = fresh(n), *b = fresh(n), *c = fresh(n);
    kernel(n, a, b, c);
    retire(a, n); retire(b, n); retire(c, n);
  }
  printf("%016llx\n", hash);
}
