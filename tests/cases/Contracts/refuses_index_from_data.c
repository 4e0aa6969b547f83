// command: check
// expect: refuse
// says: may write `a` out of bounds
// says: depends on data
#include <optitrust.h>

void kernel(int n, float *a, int *at) {
  __modifies("a ~> Matrix1(n)");
  __reads("at ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[at[i]] = 0;
}
