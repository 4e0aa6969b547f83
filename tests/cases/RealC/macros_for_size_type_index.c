// Sizes, the element type and the indexing are all macros, and the rewritten loops still use them.
// sketch: parallel for i by 6 {
// sketch:   for j by 10 {
// sketch:     for i {
// sketch:       for j { out = _; }
// sketch:     }
// sketch:   }
// sketch: }
// shows: \b10[uUlL]*\b
// shows: (?s)pragma\s+omp\s+parallel.*\bIDX\s*\(
// shows: (?s)pragma\s+omp\s+parallel.*\bCOLS\b
#include <stdio.h>
#include <stdlib.h>

#define COLS 23
#define PAD (COLS + 2)
#define REAL float
#define IDX(i, j) ((i) * PAD + (j))

void kernel(int rows, const REAL *restrict in, REAL *restrict out) {
  for (int i = 0; i < rows; i++)
    for (int j = 1; j <= COLS; j++)
      out[IDX(i, j)] = (REAL)0.5 * (in[IDX(i, j - 1)] + in[IDX(i, j + 1)]);
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static float *fresh(size_t count) {
  float *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = draw();
  return p;
}
static void retire(float *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    float *in = fresh(n * 25), *out = fresh(n * 25);
    kernel(n, in, out);
    retire(in, n * 25); retire(out, n * 25);
  }
  printf("%016llx\n", hash);
}
