// Three tiled loops over flat matrices; in the second call the rows of C overlap, and the result must still hold.
// sketch: for i by 12 {
// sketch:   for k by 6 {
// sketch:     for j by 20 {
// sketch:       for i {
// sketch:         for k {
// sketch:           for j { C += _; }
// sketch:         }
// sketch:       }
// sketch:     }
// sketch:   }
// sketch: }
// shows: \b12[uUlL]*\b
// shows: \b20[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, int p, const double *A, int lda, const double *B, int ldb, double *C, int ldc) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        C[i * ldc + j] += A[i * lda + k] * B[k * ldb + j];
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
    double *A = fresh(n * 19), *B = fresh(17 * (m + 1)), *C = fresh(n * (m + 3));
    kernel(n, m, 17, A, 19, B, m + 1, C, m + 3);
    kernel(n, m, 17, A, 19, B, m + 1, C, m / 2);
    retire(A, n * 19); retire(B, 17 * (m + 1)); retire(C, n * (m + 3));
  }
  printf("%016llx\n", hash);
}
