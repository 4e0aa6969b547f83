// script: Omp.simd([cFor("i")])
// lacks: __builtin_expf
#include <math.h>
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = expf(-a[i] * a[i]);
}
