// command: check
// expect: unusable
// says: not at the top
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  a[0] = 0;
  __modifies("a ~> Matrix1(n)");
}
