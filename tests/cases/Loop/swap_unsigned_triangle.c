// script: Loop.swap([cFor("i")])
#include <stddef.h>
void kernel(size_t n, double *restrict y, const double *restrict a) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < i; j++)
      y[i] += a[i * n + j];
}
