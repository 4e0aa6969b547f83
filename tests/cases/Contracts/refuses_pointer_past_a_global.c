// command: check
// expect: refuse
// says: `p` out of bounds
#include <optitrust.h>

float table[10];

void kernel(void) {
  float *p = table;
  for (int i = 0; i <= 10; i++) p[i] = 0;
}
