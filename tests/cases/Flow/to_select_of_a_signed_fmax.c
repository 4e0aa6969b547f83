// script: Flow.to_select([cWriteVar("most")])
// expect: refuse
// says: may hold a NaN or -0.0
#include <math.h>
double kernel(int n, int m, const double *a) {
  double most = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double own = a[i * m + j];
      most = fmax(most, own);
    }
  return most;
}
