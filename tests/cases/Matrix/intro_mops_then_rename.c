// script: Matrix.intro_mops([cVarDef("t")])
// script: Variable.rename([occLast, cFor("i")], into="k")
// shows: MALLOC2\(float, m, n\)
// shows: t\[MINDEX2\(m, n, i, j\)\]
// shows: MFREE\(t\)
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  if (m <= 0 || n <= 0) return;
  float *t = (float *)malloc(sizeof(float) * m * n);
  for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) t[j + n * i] = a[i] + j;
  for (int i = 0; i < m; i++) a[i] = t[i * n + i % n];
  free(t);
}
