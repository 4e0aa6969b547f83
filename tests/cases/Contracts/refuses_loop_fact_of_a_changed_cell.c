// command: check
// expect: refuse
// says: `__requires` of a loop
#include <optitrust.h>
void kernel(int n, int *p) {
  __requires("*p > 0");
  __modifies("p ~> Cell");
  for (int i = 0; i < n; i++) {
    __requires("*p > 0");
    *p = 0;
  }
}
