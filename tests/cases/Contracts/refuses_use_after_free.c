// command: check
// expect: refuse
// says: uses `t` after it is freed
#include <optitrust.h>

float kernel(void) {
  float *t = MALLOC1(float, 4);
  t[0] = 1;
  MFREE(t);
  return t[0];
}
