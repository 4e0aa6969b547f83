// The cells are distinct, but the order of volatile reads and writes is part of what the program does.
// sketch: parallel for i { port = port + mask; }
// expect: refuse
// says: volatile or atomic accesses to `port`
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, volatile int *restrict port, const int *restrict mask) {
  for (int i = 0; i < n; i++)
    port[i] = port[i] + mask[i];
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
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    int *port = fresh(n), *mask = fresh(n);
    kernel(n, port, mask);
    retire(port, n); retire(mask, n);
  }
  printf("%016llx\n", hash);
}
