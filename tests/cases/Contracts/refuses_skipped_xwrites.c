// command: check
// expect: refuse
// says: leave uninitialised
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __xwrites("&a[i] ~> Cell");
    if (i % 2) continue;
    a[i] = 2;
  }
}
