// command: check
// expect: refuse
// says: frees `t` twice
#include <optitrust.h>

void kernel(int n) {
  float *t = MALLOC1(float, n);
  free(t);
  free(t);
}
