// With its default the loop is a recurrence; the -D options move the read out of the written range and change a factor.
// sketch: for r {
// sketch:   parallel for i { history += _; }
// sketch: }
// flags: -DLAG=64 -DDAMPING=0.3f
// shows: (?s)pragma\s+omp\s+parallel.*DAMPING
#include <stdio.h>
#include <stdlib.h>

#ifndef LAG
#define LAG 1
#endif
#ifndef DAMPING
#define DAMPING 0.5
#endif

void kernel(int n, double history[][128]) {
  for (int r = 0; r < n; r++)
    for (int i = 64; i < 128; i++)
      history[r][i] += DAMPING * history[r][i - LAG];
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
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    double *history = fresh(n * 128);
    kernel(n, (double (*)[128])history);
    retire(history, n * 128);
  }
  printf("%016llx\n", hash);
}
