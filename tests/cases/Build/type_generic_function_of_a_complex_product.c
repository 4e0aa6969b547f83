// script: Loop.reverse([cFor("i")])
// shows: i--
#include <tgmath.h>
void kernel(int n, const float *restrict angle, float complex *restrict w, double *restrict y) {
  for (int i = 0; i < n; i++) {
    w[i] = exp(I * angle[i]);
    y[i] = cimag(w[i] * 2) + creal(w[i] * 0.1);
  }
}
