// Stores through a table of indices collide, and the last one must win.
// sketch: for j {
// sketch:   for i { winner = _; }
// sketch: }
// expect: refuse
// says: dependence through `winner`
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, const int *restrict slot, int *restrict winner) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      winner[slot[i * m + j]] = i * 100 + j;
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static int *fresh(size_t count) {
  int *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = (int)(draw() * 7.9 + 8);
  return p;
}
static void retire(int *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5 * 5; s++) {
    int n = sizes[s / 5], m = sizes[s % 5];
    int *slot = fresh(n * m), *winner = fresh(16);
    kernel(n, m, slot, winner);
    retire(slot, n * m); retire(winner, 16);
  }
  printf("%016llx\n", hash);
}
