// command: check
// shows: its contract holds
#include <optitrust.h>

float *make(int m, int n) {
  __produces("_Res ~> Matrix2(m, n)");
  float *a = MALLOC2(float, m, n);
  if (!a) abort();
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[MINDEX2(m, n, i, j)] = 0;
  return a;
}

void destroy(int m, int n, float *a) {
  __consumes("a ~> Matrix2(m, n)");
  MFREE2(m, n, a);
}

float both(int m, int n) {
  __requires("m > 0, n > 0");
  __pure();
  float *a = make(m, n);
  float last = a[m * n - 1];
  destroy(m, n, a);
  return last;
}

void scratch(int m, int n, float *a) {
  __modifies("a ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    float *const row = (float *const)MALLOC1(n, sizeof(float));
    if (row == NULL) return;
    for (int j = 0; j < n; j++) row[j] = a[i * n + j];
    for (int j = 0; j < n; j++) a[i * n + j] = row[n - 1 - j];
    MFREE(row);
  }
}
