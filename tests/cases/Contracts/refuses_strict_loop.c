// command: check
// expect: refuse
// says: `__strict\(\)`, but reads `b`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __strict();
    __xmodifies("&a[i] ~> Cell");
    a[i] = b[i];
  }
}
