// The rows are independent, but the loop asked to be vectorised carries a dependence of distance 1.
// sketch: for i {
// sketch:   simd for j { grid = grid * w + w; }
// sketch: }
// expect: refuse
// says: dependence through `grid`
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, double grid[restrict][40], const double *restrict w) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++)
      grid[i][j] = grid[i][j - 1] * w[j] + w[j];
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
    double *grid = fresh(n * 40), *w = fresh(m);
    kernel(n, m, (double (*)[40])grid, w);
    retire(grid, n * 40); retire(w, m);
  }
  printf("%016llx\n", hash);
}
