// command: check
// expect: refuse
// says: leaves cells of `a` uninitialised
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __writes("a ~> Matrix1(n)");
  for (int i = 1; i < n; i++) a[i] = 0;
}
