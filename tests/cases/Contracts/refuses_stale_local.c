// command: check
// expect: refuse
// says: uninitialised cell of `t`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    float t;
    if (i == 0) t = 1;
    a[i] = t;
  }
}
