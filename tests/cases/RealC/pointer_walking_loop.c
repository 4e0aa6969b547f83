// The loop has no index: two pointers advance, and one is used afterwards.
// sketch: for _ by 6 {
// sketch:   for _ { ... }
// sketch: }
// expect: refuse
// says: no `for` loop that counts an index
#include <stdio.h>
#include <stdlib.h>

long kernel(const double *restrict src, const double *end, double *restrict dst) {
  double *start = dst;
  for (const double *p = src; p != end; ++p)
    *dst++ = *p * 2.0 + 1.0;
  return dst - start;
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
    double *src = fresh(n), *dst = fresh(n);
    long written = kernel(src, src + n, dst);
    digest(&written, sizeof written);
    retire(src, n); retire(dst, n);
  }
  printf("%016llx\n", hash);
}
