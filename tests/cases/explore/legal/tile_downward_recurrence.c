// Tiles a back substitution; tiles and their contents must both keep running downward.
// sketch: for i by 6 {
// sketch:   for i { x = _; }
// sketch: }
// shows: \b6[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, const double *restrict u, double *restrict x) {
  for (int i = n - 2; i >= 0; i--)
    x[i] = x[i] - u[i] * x[i + 1];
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
  const int sizes[] = {0, 1, 2, 7, 8, 13, 40};
  for (int s = 0; s < 7; s++) {
    int n = sizes[s];
    double *u = fresh(n), *x = fresh(n);
    kernel(n, u, x);
    retire(u, n); retire(x, n);
  }
  printf("%016llx\n", hash);
}
