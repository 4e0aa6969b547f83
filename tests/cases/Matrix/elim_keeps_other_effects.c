// script: Matrix.elim([cVarDef("t")])
// shows: memset
// args: n=3
#include <string.h>
void kernel(int n, const double *restrict a, double *restrict b, double **rows) {
  double t[n];
  for (int i = 0; i < n; i++) { t[i] = a[i] * 2; memset(rows[i], 0, 64); }
  for (int i = 0; i < n; i++) b[i] = t[i];
}
