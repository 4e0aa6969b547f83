// command: check
// expect: refuse
// says: writes `a` out of bounds
#include <optitrust.h>

void kernel(int m, int n, float *a) {
  __modifies("a ~> Matrix2(m, n)");
  for (int i = 0; i <= m; i++)
    for (int j = 0; j < n; j++) a[i * n + j] = 0;
}
