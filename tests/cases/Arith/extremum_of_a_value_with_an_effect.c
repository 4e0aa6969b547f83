// script: Arith.extremum([cWriteVar("peak")])
// flags: --fp relaxed
// expect: refuse
// says: has an effect
#include <math.h>
float kernel(int n, const float *a, float peak) {
  for (int i = 0; i < n; i++) peak = fmaxf(peak, *a++);
  return peak;
}
