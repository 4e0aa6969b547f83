// command: check
// expect: refuse
// says: no call satisfies
#include <optitrust.h>

void kernel(int n) {
  __requires("n > 0, n < 0");
}
