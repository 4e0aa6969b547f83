// script: Accesses.precision("double", [cVarDef("t")])
// shows: double t\[64\]
// shows: std::sqrt\(\(float\)t\[i\]\)
#include <algorithm>
#include <cmath>
void kernel(float *a) {
  float t[64];
  for (int i = 0; i < 64; i++) t[i] = a[i] * a[i];
  for (int i = 0; i < 64; i++) {
    auto own = t[i];
    a[i] = std::sqrt(t[i]) / 3 + std::min(t[i], 1.f) / 7 + own / 9;
  }
}
