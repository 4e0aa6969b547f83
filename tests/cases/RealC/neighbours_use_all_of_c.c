// The other functions use goto, switch, varargs, inline assembly, a statement expression and a compound literal.
// sketch: parallel for i { a = _; }
// shows: pragma\s+omp\s+parallel
// shows: __asm__ __volatile__
// shows: case 1 \.\.\. 3:
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int pick(int count, ...) {
  va_list args;
  va_start(args, count);
  int total = ({ int first = va_arg(args, int); first * 2; });
again:
  switch (--count) {
  case 0: break;
  case 1 ... 3: total += ((const int[]){5, 7, 9})[count - 1]; /* fall through */
  default: total += va_arg(args, int); goto again;
  }
  __asm__ __volatile__("" : "+r"(total) : : "memory");
  va_end(args);
  return total;
}

void kernel(int n, int offset, double *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] * 0.5 + offset;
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
    double *a = fresh(n);
    kernel(n, pick(3, n, 2, 4), a);
    retire(a, n);
  }
  printf("%016llx\n", hash);
}
