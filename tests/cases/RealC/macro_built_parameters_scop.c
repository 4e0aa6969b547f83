// The parameter list and the bounds come out of macros, and the nest sits between scop pragmas.
// sketch: parallel for j {
// sketch:   for i { A = _; }
// sketch: }
// shows: pragma\s+omp\s+parallel
// shows: MATRIX\s*\(\s*A\s*\)
#include <stdio.h>
#include <stdlib.h>

#define MAX_DIM 40
#define ELEM double
#define VECTOR(name) ELEM name[MAX_DIM]
#define MATRIX(name) ELEM name[MAX_DIM][MAX_DIM]
#define EXTENT(axis) len_##axis

void kernel(int EXTENT(x), int EXTENT(y), MATRIX(A), VECTOR(u), VECTOR(v)) {
  int i, j;
#pragma scop
  for (i = 0; i < EXTENT(x); i++)
    for (j = 0; j < EXTENT(y); j++)
      A[j][i] = A[j][i] + u[i] * v[j];
#pragma endscop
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
    double *A = fresh(40 * 40), *u = fresh(40), *v = fresh(40);
    kernel(n, m, (double (*)[40])A, u, v);
    retire(A, 40 * 40); retire(u, 40); retire(v, 40);
  }
  printf("%016llx\n", hash);
}
