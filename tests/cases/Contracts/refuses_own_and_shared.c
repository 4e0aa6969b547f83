// command: check
// expect: refuse
// says: twice
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __xmodifies("&a[i] ~> Cell");
    __sreads("a ~> Matrix1(n)");
    a[i] = a[0];
  }
}
