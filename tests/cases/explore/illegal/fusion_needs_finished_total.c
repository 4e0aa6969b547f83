// Every iteration of the second loop needs the first loop to have ended.
// sketch: for i {
// sketch:   energy += x * x;
// sketch:   y = x / energy;
// sketch: }
// expect: refuse
// says: dependence through `energy`
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, const double *restrict x, double *restrict y) {
  double energy = 1.0;
  for (int i = 0; i < n; i++)
    energy += x[i] * x[i];
  for (int k = 0; k < n; k++)
    y[k] = x[k] / energy;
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
    kernel(n, x, y);
    retire(x, n); retire(y, n);
  }
  printf("%016llx\n", hash);
}
