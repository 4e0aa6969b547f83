// command: check
// expect: refuse
// says: may break the `__ensures`
#include <optitrust.h>

int kernel(int n) {
  __ensures("_Res > n");
  n += 5;
  return n > 9 ? n : 2;
}
