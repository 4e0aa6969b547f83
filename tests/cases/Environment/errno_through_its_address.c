// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: the program may read `errno` after this code
#include <errno.h>
#include <math.h>
#include <stdio.h>
static void kernel(int n, double *x) {
  for (int i = 0; i < n; i++) x[i] = sqrt(x[i]);
}
int main(void) {
  double x[9] = {[8] = -1};
  int *error = &errno;
  errno = 0;
  kernel(9, x);
  return *error;
}
