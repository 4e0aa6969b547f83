// command: check
// expect: refuse
// says: reads an uninitialised cell of `a`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __writes("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] += 1;
}
