// command: check
// expect: refuse
// says: `t` after the end of its block
#include <optitrust.h>

float kernel(void) {
  __pure();
  float *p;
  {
    float t[2] = {0};
    p = t;
  }
  return p[0];
}
