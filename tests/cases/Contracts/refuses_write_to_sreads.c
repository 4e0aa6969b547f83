// command: check
// expect: refuse
// says: read-only in its contract
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __sreads("a ~> Matrix1(n)");
    a[i] = 0;
  }
}
