// command: check
// expect: refuse
// says: reads `a` out of bounds
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] = a[i + 1];
}
