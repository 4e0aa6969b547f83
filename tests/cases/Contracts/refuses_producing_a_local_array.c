// command: check
// expect: refuse
// says: neither allocated nor consumed
#include <optitrust.h>
float *kernel(void) {
  __produces("_Res ~> Matrix1(4)");
  float t[4] = {0}, *p = t;
  return p;
}
