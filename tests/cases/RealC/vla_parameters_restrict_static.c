// Variable-length array parameters with restrict, static and const inside the brackets.
// sketch: for i by 12 {
// sketch:   for j by 10 {
// sketch:     for i {
// sketch:       for j { out = _; }
// sketch:     }
// sketch:   }
// sketch: }
// shows: \b12[uUlL]*\b
// shows: \b10[uUlL]*\b
// shows: restrict\s+static
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, double out[restrict static m + 1][n + 1], double in[const restrict n + 1][m + 1],
            const double bias[restrict static 1]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[j][i] = in[i][j] + bias[0];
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
    double *out = fresh((n + 1) * (m + 1)), *in = fresh((n + 1) * (m + 1)), *bias = fresh(1);
    kernel(n, m, (void *)out, (void *)in, bias);
    retire(out, (n + 1) * (m + 1)); retire(in, (n + 1) * (m + 1)); retire(bias, 1);
  }
  printf("%016llx\n", hash);
}
