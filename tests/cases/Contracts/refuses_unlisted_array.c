// command: check
// expect: refuse
// says: reads `b`, which is outside its contract
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] = b[i];
}
