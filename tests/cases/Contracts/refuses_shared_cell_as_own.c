// command: check
// expect: refuse
// says: two iterations of the loop over `i`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __xmodifies("&a[i / 2] ~> Cell");
    a[i / 2] = 0;
  }
}
