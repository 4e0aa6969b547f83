// command: check
// expect: refuse
// says: cells of `a` uninitialised
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __writes("a ~> Matrix1(n)");
  if (n > 100) return;
  for (int i = 0; i < n; i++) a[i] = 0;
}
