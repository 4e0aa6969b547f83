// script: Omp.parallel_for([cFunDef("kernel"), cFor("i")])
// shows: parallel for
#include <stdio.h>
#include <tgmath.h>
void kernel(int n, float *restrict y, const double *restrict x, float complex *restrict z) {
  for (int i = 0; i < n; i++) {
    y[i] = sqrt(y[i]) + pow(y[i], i % 3) + ldexp(y[i], 2) + cbrt(x[i]) + fabs(z[i]) + creal(z[i]) + sqrt(i);
    z[i] = exp(z[i]) + conjf(z[i]);
  }
}
int main(void) {
  float y[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  double x[8] = {8, 7, 6, 5, 4, 3, 2, 1};
  float complex z[8] = {1 + 2 * I, 3, I};
  kernel(8, y, x, z);
  for (int i = 0; i < 8; i++) printf("%a %a\n", y[i], cimag(z[i]));
}
