// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// cc: clang-19
// shows: round_double4\(
#include <math.h>
void kernel(int n, const double *a, int *b) {
  for (int i = 0; i < n; i++) b[i] = (int)lround(fmin(fmax(a[i], -1e6), 1e6)) + (int)floor(fmin(fabs(a[i]), 99.5));
}
