// command: check
// expect: refuse
// says: after it is freed
#include <optitrust.h>

void kernel(void) {
  __pure();
  float *t = MALLOC1(float, 4);
  for (int i = 0; i < 4; i++) {
    t[i] = 1;
    if (i == 1) free(t);
  }
}
