// Keeps a strip of sums in a local copy; the last strip is short and the copies must stay inside the array.
// sketch: for j by 10 {
// sketch:   stage acc as strip
// sketch:   for i {
// sketch:     for j { acc += _; }
// sketch:   }
// sketch: }
// shows: \bstrip\b
// shows: \b10[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, const double *restrict w, double *restrict acc) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++)
      acc[j] += w[i * m + j];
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
    double *w = fresh(n * m), *acc = fresh(m);
    kernel(n, m, w, acc);
    retire(w, n * m); retire(acc, m);
  }
  printf("%016llx\n", hash);
}
