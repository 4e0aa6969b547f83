// Conditional blocks surround the function and sit in its loop; the inactive ones outside it must survive.
// sketch: parallel for i { y += _; }
// flags: -DORDER=2
// shows: pragma\s+omp\s+parallel
// shows: #include <vendor_kernels\.h>
// shows: #\s*error
#include <stdio.h>
#include <stdlib.h>

#if defined(USE_VENDOR_LIBRARY)
#include <vendor_kernels.h>
#else
void kernel(int n, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++) {
#ifdef TRACE_KERNEL
    fprintf(stderr, "cell %d\n", i);
#endif
#if ORDER > 1
    y[i] += x[i] * (1.0 + x[i] / 2.0);
#else
    y[i] += x[i];
#endif
  }
}
#endif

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
    double *x = fresh(n), *y = fresh(n);
    kernel(n, x, y);
    retire(x, n); retire(y, n);
  }
  printf("%016llx\n", hash);
}
