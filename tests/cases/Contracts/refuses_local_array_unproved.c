// command: check
// expect: refuse
// says: may index `t` out of bounds
#include <optitrust.h>

void kernel(int n) {
  __pure();
  float t[8];
  for (int i = 0; i < n; i++) t[i] = 0;
}
