// command: check
// expect: refuse
// says: wrap around
#include <optitrust.h>

void kernel(size_t n, float *a) {
  __modifies("a ~> Matrix1(n)");
  for (size_t i = 0; i < n - 1; i++) a[i] = 0;
}
