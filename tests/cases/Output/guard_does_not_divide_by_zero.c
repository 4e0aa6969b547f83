// script: Omp.simd([cFor("i")])
// shows: ot_apart
#include <stdio.h>

void kernel(int times, int n, int parts, float *y, const float *x) {
  for (int t = 0; t < times; t++)
    for (int i = 0; i < (n + 1) / parts; i++) y[i] += x[i];
}

int main(void) {
  float cells[16] = {1, 2, 3};
  kernel(0, 2147483647, 0, cells, cells);
  kernel(2, 9, 2, cells + 8, cells);
  kernel(2, 9, 2, cells + 1, cells);
  for (int at = 0; at < 16; at++) printf("%g\n", cells[at]);
}
