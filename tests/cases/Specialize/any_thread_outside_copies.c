// script: Specialize.any("omp_get_thread_num()", [cAny])
// expect: refuse
// says: only choose among the copies
#include <optitrust.h>
int kernel(int n) {
  int a[2] = {0, 0};
  const int k = ANY(2);
  a[k] = n;
  return a[k];
}
