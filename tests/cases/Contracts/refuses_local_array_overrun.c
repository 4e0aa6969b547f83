// command: check
// expect: refuse
// says: `t` out of bounds
#include <optitrust.h>

void kernel(void) {
  float t[8];
  for (int i = 0; i <= 8; i++) t[i] = 0;
}
