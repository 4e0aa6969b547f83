// command: check
// expect: refuse
// says: writes `t` out of bounds
#include <optitrust.h>

void kernel(int m, int n) {
  float *t = MALLOC2(float, m, n);
  for (int i = 0; i < m; i++)
    for (int j = 0; j <= n; j++) t[i * n + j] = 0;
  free(t);
}
