// script: Omp.simd([cFor("i")])
// shows: a\[i\] = __builtin_sqrtf\(b\[i\]\)
// shows: a\[0\] = sqrtf
#include <math.h>
void kernel(int n, float *a, const float *b) {
  for (int i = 1; i < n; i++) a[i] = sqrtf(b[i]);
  if (n > 0) a[0] = sqrtf(b[0]);
}
