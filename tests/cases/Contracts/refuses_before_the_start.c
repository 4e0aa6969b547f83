// command: check
// expect: refuse
// says: `a` out of bounds
#include <optitrust.h>

void kernel(size_t n, float *a) {
  __modifies("a ~> Matrix1(n)");
  for (size_t i = 0; i < n; i++) a[i] = a[i - 1];
}
