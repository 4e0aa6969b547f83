// command: check
// expect: refuse
// says: assumes `i < n - 1`, which is false
#include <optitrust.h>
void kernel(int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __ghost(assume, "P := i < n - 1");
    a[i + 1] = 0;
  }
}
