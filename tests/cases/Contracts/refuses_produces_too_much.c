// command: check
// expect: refuse
// says: out of bounds
#include <optitrust.h>

float * kernel(int n) {
  __produces("_Res ~> UninitMatrix1(n + 1)");
  return MALLOC1(float, n);
}
