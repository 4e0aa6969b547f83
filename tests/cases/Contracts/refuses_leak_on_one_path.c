// command: check
// expect: refuse
// says: leaks `t`
// says: not freed on this return
#include <optitrust.h>

void kernel(int n) {
  __pure();
  float *t = MALLOC1(float, n);
  if (n > 8) return;
  MFREE(t);
}
