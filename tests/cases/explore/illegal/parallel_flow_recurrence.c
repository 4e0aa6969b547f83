// Each iteration reads what the one before it wrote.
// sketch: parallel for i { level = level * x + x; }
// expect: refuse
// says: dependence through `level`
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, const double *restrict x, double *restrict level) {
  for (int i = 1; i < n; i++)
    level[i] = level[i - 1] * x[i] + x[i];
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
  const int sizes[] = {0, 1, 2, 13, 100003};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    double *x = fresh(n), *level = fresh(n);
    kernel(n, x, level);
    retire(x, n); retire(level, n);
  }
  printf("%016llx\n", hash);
}
