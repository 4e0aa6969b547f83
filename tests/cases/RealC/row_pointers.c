// A matrix as an array of row pointers; in the second call the rows overlap.
// sketch: for j {
// sketch:   for i { rows = _; }
// sketch: }
// shows: ot_rows_apart\(rows,
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, double **rows) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      rows[i][j] = rows[i][j] * 0.5 + i;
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
    double *pool = fresh(n * m);
    double *rows[37];
    for (int q = 0; q < n; q++) rows[q] = pool + q * m;
    kernel(n, m, rows);
    for (int q = 0; q < n; q++) rows[q] = pool + q * (m / 2);
    kernel(n, m, rows);
    retire(pool, n * m);
  }
  printf("%016llx\n", hash);
}
