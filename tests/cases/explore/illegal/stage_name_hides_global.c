// The name asked for the local copy belongs to a global array that the body reads.
// sketch: for i {
// sketch:   stage x as gain
// sketch:   for j { y += _; }
// sketch: }
// expect: refuse
// says: the name `gain` is taken
#include <stdio.h>
#include <stdlib.h>

double gain[8] = {1.5, -2.0, 0.25, 3.0, 0.75, -1.25, 2.5, 0.5};

void kernel(int n, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++)
      y[i] += gain[j] * x[i + j];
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
    double *x = fresh(n + 7), *y = fresh(n);
    kernel(n, x, y);
    retire(x, n + 7); retire(y, n);
  }
  printf("%016llx\n", hash);
}
