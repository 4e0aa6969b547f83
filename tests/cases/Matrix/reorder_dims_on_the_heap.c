// script: Matrix.reorder_dims([cVarDef("t")])
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  if (m <= 0 || n <= 0) return;
  float *t = MALLOC2(float, m, n);
  for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) t[MINDEX2(m, n, i, j)] = a[i] + j;
  for (int i = 0; i < m; i++) a[i] = t[MINDEX2(m, n, i, i % n)];
  MFREE(t);
}
