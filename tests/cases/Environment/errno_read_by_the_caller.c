// script: Omp.simd([cFor("i")])
// expect: refuse
// says: may read `errno` after this code
#include <errno.h>
#include <math.h>
#include <stdio.h>
static void kernel(int n, double *x) {
  for (int i = 0; i < n; i++) x[i] = sqrt(x[i]);
}
int main(void) {
  double x[9] = {-1};
  errno = 0;
  kernel(9, x);
  printf("%g\n", x[1]);
  if (x[1] == 0) printf("%d\n", errno == EDOM);
}
