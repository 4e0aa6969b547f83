// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: starting threads may change it
#include <errno.h>
int kernel(int n, int *x) {
  for (int i = 0; i < n; i++) x[i] = i;
  return errno;
}
