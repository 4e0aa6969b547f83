// Rectangular tiles across the sweeps of an in-place stencil are wrong; only skewed ones are right.
// sketch: for t by 4 {
// sketch:   for i by 6 {
// sketch:     for t {
// sketch:       for i { field = _; }
// sketch:     }
// sketch:   }
// sketch: }
// expect: refuse
// says: dependence through `field`
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, double *field) {
  for (int t = 0; t < n; t++)
    for (int i = 1; i < m - 1; i++)
      field[i] = (field[i - 1] + field[i] + field[i + 1]) / 3.0;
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
  for (int s = 0; s < 5 * 5; s++) {
    int n = sizes[s / 5], m = sizes[s % 5];
    double *field = fresh(m);
    kernel(n, m, field);
    retire(field, m);
  }
  printf("%016llx\n", hash);
}
