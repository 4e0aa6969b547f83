// command: check
// expect: refuse
// says: read-only
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("_RO(a ~> Cell)");
  *a = 0;
}
