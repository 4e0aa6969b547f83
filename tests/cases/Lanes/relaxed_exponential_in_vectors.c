// script: Omp.simd([cFor("i")])
// flags: --fp relaxed
// shows: __simd__.*__builtin_expf
// cflags: -O3
#include <math.h>
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = expf(-a[i] * a[i]);
}
