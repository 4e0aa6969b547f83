// script: Loop.tile(4, [cFor("j")], index="bj")
// shows: bj \+= 4
#include <stddef.h>
void kernel(size_t n, double *c, const double *a) {
  size_t j;
  for (size_t i = 0; i < n + 2; i++)
    for (j = 0; j + i < n; j++) c[i] += a[j] * a[j + i];
}
