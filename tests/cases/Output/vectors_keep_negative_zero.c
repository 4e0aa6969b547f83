// script: Omp.simd([cFor("j")])
// flags: --vector-bytes 16
// shows: ot_double2
#include <stdio.h>

void kernel(double value, double *y) {
  for (int j = 0; j < 100; j++) y[j] = value;
}

int main(void) {
  double y[100];
  kernel(-0.0, y);
  printf("%g %g\n", y[0], y[99]);
}
