// command: check
// expect: refuse
// says: `a`
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  __writes("a ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[(unsigned char)(i * n + j)] = 0;
}
