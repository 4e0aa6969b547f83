// command: check
// expect: refuse
// says: neither allocated nor consumed
#include <optitrust.h>
float *kernel(int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  __produces("_Res ~> Matrix1(n)");
  return a;
}
