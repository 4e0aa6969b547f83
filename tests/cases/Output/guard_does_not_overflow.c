// script: Loop.swap([cFor("j")])
// shows: ot_apart
#include <stdint.h>
#include <stdio.h>

void kernel(size_t l, size_t m, size_t n, double *b, const double *a) {
  for (size_t i = 0; i < l; i++)
    for (size_t j = 0; j < m; j++)
      for (size_t k = 0; k < n; k++) b[(i * m + j) * n + k] = a[(i * m + j) * n + k] + j;
}

int main(void) {
  double cells[60] = {1, 2, 3};
  kernel(0, SIZE_MAX, SIZE_MAX, cells, cells);
  kernel(2, 3, 4, cells + 24, cells);
  kernel(2, 3, 4, cells + 1, cells);
  for (int at = 0; at < 60; at++) printf("%g\n", cells[at]);
}
