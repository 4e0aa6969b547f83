// command: check
// expect: refuse
// says: outside its contract
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 1; i < n; i++) {
    __xmodifies("&a[i] ~> Cell");
    a[i] += a[i - 1];
  }
}
