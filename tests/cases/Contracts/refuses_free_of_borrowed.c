// command: check
// expect: refuse
// says: does not consume
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  free(a);
}
