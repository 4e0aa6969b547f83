// command: check
// expect: refuse
// says: claims `a` out of bounds
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __xmodifies("&a[i + 1] ~> Cell");
  }
}
