// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: floor_float8\(
// shows: round_float8\(
// shows: fmax_float8\(
#include <math.h>
void kernel(int n, const float *a, float *b, float *c) {
  for (int i = 0; i < n; i++) {
    b[i] = floorf(a[i] * 7) + ceilf(a[i]) * truncf(a[i] * 3) + rintf(a[i] * 2.5f);
    c[i] = fminf(fmaxf(0.25f, roundf(a[i] * 4)), sqrtf(fabsf(a[i])) + 1);
  }
}
