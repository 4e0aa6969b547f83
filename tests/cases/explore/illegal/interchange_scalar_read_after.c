// The scalar is never read in the loops, but its last conditional value is returned.
// sketch: for j {
// sketch:   for i { ... }
// sketch: }
// expect: refuse
// says: dependence through `latest`
#include <stdio.h>
#include <stdlib.h>

double kernel(int n, int m, const double *A) {
  double latest = 0.0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (A[i * m + j] > 0.7)
        latest = A[i * m + j];
  return latest;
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
    double *A = fresh(n * m);
    double latest = kernel(n, m, A);
    digest(&latest, sizeof latest);
    retire(A, n * m);
  }
  printf("%016llx\n", hash);
}
