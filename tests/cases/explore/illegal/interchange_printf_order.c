// The arrays allow the swap, but the text would be printed in another order.
// sketch: for j {
// sketch:   for i { width += printf(_, cell + width); }
// sketch: }
// expect: refuse
// says: the order of the effects of `printf`
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, const int *restrict cell, int *restrict width) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      width[j] += printf("%d ", cell[i * m + j] + width[j]);
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static int *fresh(size_t count) {
  int *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = (int)(draw() * 500);
  return p;
}
static void retire(int *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 7};
  for (int s = 0; s < 4 * 4; s++) {
    int n = sizes[s / 4], m = sizes[s % 4];
    int *cell = fresh(n * m), *width = fresh(m);
    kernel(n, m, cell, width);
    retire(cell, n * m); retire(width, m);
  }
  printf("%016llx\n", hash);
}
