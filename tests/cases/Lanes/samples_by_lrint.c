// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: lrint_float8\(
#include <math.h>
void kernel(int n, const float *x, short *pcm) {
  for (int i = 0; i < n; i++) pcm[i] = (short)lrintf(fmaxf(-1.0f, fminf(1.0f, x[i])) * 32767.0f);
}
