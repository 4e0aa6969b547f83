// script: Matrix.delocalize("peak", [cFor("i")], dim=4, ops="max")
// script: Specialize.any("i % 4", [cAny])
// flags: --fp relaxed
// shows: peak_copies\[copy\] = -__builtin_inff\(\)
#include <math.h>
float kernel(int n, const float *a) {
  float peak = -1000;
  for (int i = 0; i < n; i++) peak = fmaxf(peak, a[i] - 50);
  return peak;
}
