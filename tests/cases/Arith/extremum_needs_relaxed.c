// script: Arith.extremum([cWriteVar("peak")])
// expect: refuse
// says: NaN
#include <math.h>
float kernel(int n, const float *a, float peak) {
  for (int i = 0; i < n; i++) peak = fmaxf(peak, a[i]);
  return peak;
}
