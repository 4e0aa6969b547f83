// command: check
// expect: refuse
// says: may write `a` out of bounds
#include <optitrust.h>
void kernel(int n, int k, float *a) {
  __modifies("a ~> Matrix1(n)");
  if (n > 8) {
    __ghost(assume, "0 <= k, k < n");
    a[k] = 1;
  }
  a[k] = 2;
}
