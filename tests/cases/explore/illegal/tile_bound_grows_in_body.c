// The body appends work, so the bound cannot be read once before the tiles.
// sketch: for i by 6 {
// sketch:   for i { ... }
// sketch: }
// expect: refuse
// says: its bound depends on `count`
#include <stdio.h>
#include <stdlib.h>

int kernel(int count, int room, double *work) {
  for (int i = 0; i < count; i++)
    if (work[i] > 0.1 && count < room) {
      work[count] = work[i] * 0.5;
      count++;
    }
  return count;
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
    double *work = fresh(3 * n);
    int count = kernel(n, 3 * n, work);
    digest(&count, sizeof count);
    retire(work, 3 * n);
  }
  printf("%016llx\n", hash);
}
