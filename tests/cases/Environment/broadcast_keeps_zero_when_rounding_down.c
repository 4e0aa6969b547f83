// script: Omp.simd([cFor("j")])
// flags: --vector-bytes 16
// shows: ot_float4
// cflags: -frounding-math
#include <fenv.h>
#include <stdio.h>
void kernel(float value, float *y) {
  for (int j = 0; j < 4; j++) y[j] = value;
}
int main(void) {
  volatile float zero = 0;
  float y[4];
  fesetround(FE_DOWNWARD);
  kernel(zero, y);
  printf("%g\n", y[2]);
}
