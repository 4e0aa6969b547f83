// command: check
// expect: refuse
// says: not an allocation
#include <optitrust.h>

void kernel(void) {
  __pure();
  float t[4];
  float *p = t;
  free(p);
}
