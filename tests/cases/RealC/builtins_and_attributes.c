// sketch: function kernel
// sketch: for i by 8 { simd for i { y = _; } }
#include <math.h>
#define likely(x) __builtin_expect(!!(x), 1)
__attribute__((noinline, hot)) void kernel(int n, const float *__restrict__ x, float *__restrict y) {
  for (int i = 0; i < n; i++) y[i] = likely(isfinite(x[i])) ? fminf(__builtin_fabsf(x[i]), INFINITY) : NAN;
}
