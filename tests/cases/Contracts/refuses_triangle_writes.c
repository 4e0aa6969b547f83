// command: check
// expect: refuse
// says: cells of `a` uninitialised
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __writes("a ~> Matrix2(n, n)");
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) a[i * n + j] = 0;
}
