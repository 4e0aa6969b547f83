// command: check
// expect: unusable
// says: takes 2 lengths
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __reads("a ~> Matrix2(n)");
}
