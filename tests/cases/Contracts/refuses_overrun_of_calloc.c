// command: check
// expect: refuse
// says: reads `cells` out of bounds
#include <optitrust.h>
int kernel(void) {
  __pure();
  int *cells = CALLOC2(int, 3, 4);
  int last = cells[12];
  MFREE(cells);
  return last;
}
