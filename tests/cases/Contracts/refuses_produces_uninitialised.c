// command: check
// expect: refuse
// says: uninitialised
#include <optitrust.h>

float * kernel(int n) {
  __produces("_Res ~> Matrix1(n)");
  return MALLOC1(float, n);
}
