// command: check
// expect: refuse
// says: cells of `a` uninitialised
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __writes("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    if (b[i] > 0) break;
  }
}
