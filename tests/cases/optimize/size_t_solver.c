// command: optimize
// shows: bi \+= 8
#include <stddef.h>
void kernel(size_t n, double *b, const double *a) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < i; j++) b[i] -= a[i * n + j] * b[j];
}
