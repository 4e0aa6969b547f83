// command: check
// expect: refuse
// says: writes `calls`, which is outside
#include <optitrust.h>

int calls;

void kernel(void) {
  __pure();
  calls++;
}
