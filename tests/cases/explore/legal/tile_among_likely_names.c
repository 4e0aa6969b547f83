// The body already uses the names that a tiler likes to invent; none may be captured.
// sketch: for i by 12 {
// sketch:   for j by 10 {
// sketch:     for i {
// sketch:       for j { a += _; }
// sketch:     }
// sketch:   }
// sketch: }
// shows: \b12[uUlL]*\b
// shows: \b10[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

#define MIN(a, b) ((a) - (b))
static int ii = 2, jj = 3, bi = 4, bj = 5, io = 7, jo = 8, ib = 9, jb = 11, it = 14, jt = 15;

void kernel(int n, int m, double *a, int i0, int i1, int i2, int i_1, int j_1, int min) {
  const int i_tile = 16, j_tile = 17, i_outer = 18, j_outer = 19, i_end = 21, j_end = 22;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] += MIN(i * ii, j * jj) + bi + bj + io + jo + ib + jb + it + jt + i0 + i1 + i2 + i_1 + j_1 + min +
                      i_tile + j_tile + i_outer + j_outer + i_end + j_end;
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
    double *a = fresh(n * m);
    kernel(n, m, a, 23, 24, 25, 26, 27, 28);
    retire(a, n * m);
  }
  printf("%016llx\n", hash);
}
