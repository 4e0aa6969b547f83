// script: Omp.simd([cFor("i")])
// shows: omp simd
#include <errno.h>
#include <math.h>
int kernel(int n, double *x) {
  errno = 0;
  for (int i = 0; i < n; i++) x[i] = fabs(x[i]) / 3;
  return errno;
}
