// The body branches and calls sqrt, fabs and a small static function, none of which ties iterations together.
// sketch: parallel for i { ... }
// shows: pragma\s+omp\s+parallel
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double blend(double a, double b) { return a + 0.25 * (b - a); }

void kernel(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    if (x[i] < 0.0)
      y[i] = sqrt(fabs(x[i]));
    else if (i % 2 == 0)
      y[i] = blend(y[i], x[i]);
  }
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
  const int sizes[] = {0, 1, 2, 13, 1001};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    double *x = fresh(n), *y = fresh(n);
    kernel(n, x, y);
    retire(x, n); retire(y, n);
  }
  printf("%016llx\n", hash);
}
