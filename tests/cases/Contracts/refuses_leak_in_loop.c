// command: check
// expect: refuse
// says: leaks `t`
#include <optitrust.h>

void kernel(int n) {
  __pure();
  for (int i = 0; i < n; i++) {
    float *t = MALLOC1(float, 4);
    t[0] = 0;
  }
}
