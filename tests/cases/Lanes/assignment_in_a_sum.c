// script: Loop.normalize([cFunDef("kernel")])
// script: Omp.simd([nbMulti, cFor("i")])
// flags: --vector-bytes 32 --fp relaxed
// shows: peak_parts
// shows: total_parts
#include <math.h>
float kernel(int n, const float *x, float *y) {
  float peak = 0, total = 0;
  for (int i = 0; i < n; i++) peak = fmaxf(peak, x[i]);
  for (int i = 0; i < n; i++) total += y[i] = x[i] * peak;
  return total;
}
