// Comments of every kind stay with the code, and a parallel loop that the sketch does not mention keeps its pragma.
// sketch: for j {
// sketch:   for i { sums += _; }
// sketch: }
// shows: (?s)for\s*\([^;]*\bj\w*\s*=.*for\s*\([^;]*\bi\w*\s*=
// shows: pragma\s+omp\s+parallel\s+for\s+schedule\s*\(\s*static\s*\)
// shows: not a brace
// shows: the slow way round
// shows: one term per row
#include <stdio.h>
#include <stdlib.h>

/** Clears the sums, then adds up each column. { not a brace } */
void kernel(int n /* rows */, int m, const double *restrict A, double *restrict sums) {
#pragma omp parallel for schedule(static)
  for (int c = 0; c < m; c++)
    sums[c] = 0.0;

  // Column by column, which is the slow way round.
  for (int i = 0; i < m; i++) {
    /* for (int j = n - 1; j >= 0; j--) was the old order */
    for (int j = 0; j < n; j++) {
      sums[i] += A[j * m + i]; // one term per row
    }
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
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5 * 5; s++) {
    int n = sizes[s / 5], m = sizes[s % 5];
    double *A = fresh(n * m), *sums = fresh(m);
    kernel(n, m, A, sums);
    retire(A, n * m); retire(sums, m);
  }
  printf("%016llx\n", hash);
}
