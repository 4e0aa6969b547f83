// command: optimize
// shows: n >= 0
// shows: b_copy
// lacks: __int128_t
#include <stddef.h>
void kernel(int n, int m, int p, double *c, const double *a, const double *b) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m; j++)
      for (size_t k = 0; k < p; k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
}
