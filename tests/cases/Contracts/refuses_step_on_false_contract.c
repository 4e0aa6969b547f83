// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: the contract of `kernel` does not hold
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] = b[i + 1];
}
