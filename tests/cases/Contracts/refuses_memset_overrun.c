// command: check
// expect: refuse
// says: `a` out of bounds
#include <string.h>
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  memset(a, 0, (n + 1) * sizeof(float));
}
