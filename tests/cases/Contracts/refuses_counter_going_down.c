// command: check
// expect: refuse
// says: `a` out of bounds
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  int i = 0;
  while (i < n) a[i--] = 0;
}
