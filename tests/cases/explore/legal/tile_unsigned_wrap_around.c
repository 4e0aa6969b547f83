// The counter wraps past UINT_MAX on its way to the end, so != is not the same as <.
// sketch: for i by 6 {
// sketch:   for i { ring = _; }
// sketch: }
#include <stdio.h>
#include <stdlib.h>

void kernel(unsigned head, unsigned tail, double *ring) {
  for (unsigned i = head; i != tail; i++)
    ring[i % 16] = ring[i % 16] * 0.5 + 1.0;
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
    double *ring = fresh(16);
    kernel(3, 3u + n, ring);
    kernel(-9u, -9u + n, ring);
    retire(ring, 16);
  }
  printf("%016llx\n", hash);
}
