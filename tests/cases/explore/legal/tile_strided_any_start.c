// Tiles a loop of stride 3 that starts below zero, above zero, or so near INT_MAX that a careless tile bound overflows.
// sketch: for i by 10 {
// sketch:   for i { a = _; }
// sketch: }
// shows: \b(10|30)[uUlL]*\b
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

void kernel(int lo, int hi, double *a) {
  for (int i = lo; i <= hi; i += 3)
    a[i - lo] = a[i - lo] * 0.5 + i;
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
  const int sizes[] = {0, 1, 2, 4, 31, 60, 95};
  for (int s = 0; s < 7; s++) {
    int n = sizes[s];
    double *a = fresh(n);
    kernel(-20, n - 21, a);
    kernel(5, n + 4, a);
    kernel(5, -40, a);
    kernel(INT_MAX - 3 - n, INT_MAX - 4, a);
    retire(a, n);
  }
  printf("%016llx\n", hash);
}
