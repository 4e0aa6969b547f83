// script: Loop.split_borders([cFor("i")])
// shows: u\[i \+ 1\]
#include <stddef.h>
void kernel(size_t n, const double *u, double *v) {
  for (size_t i = 0; i < n; i++) v[i] = u[(i + 1) % n] - u[(i + n - 1) % n];
}
