// With relaxed arithmetic a sum may be reordered; the data are small whole numbers, so every order gives the same bits.
// sketch: for j {
// sketch:   for i { total += A; }
// sketch: }
// flags: --fp relaxed
// shows: (?s)for\s*\([^;]*\bj\w*\s*=.*for\s*\([^;]*\bi\w*\s*=
#include <stdio.h>
#include <stdlib.h>

double kernel(int n, int m, const double *A) {
  double total = 0.0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      total += A[j * n + i];
  return total;
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static double *fresh(size_t count) {
  double *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = (int)(draw() * 100);
  return p;
}
static void retire(double *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5 * 5; s++) {
    int n = sizes[s / 5], m = sizes[s % 5];
    double *A = fresh(n * m);
    double total = kernel(n, m, A);
    digest(&total, sizeof total);
    retire(A, n * m);
  }
  printf("%016llx\n", hash);
}
