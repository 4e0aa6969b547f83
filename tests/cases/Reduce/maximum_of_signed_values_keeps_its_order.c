// script: Loop.swap([cFor("j")])
// expect: refuse
// says: `most`
#include <math.h>
double kernel(int n, int m, const double *a) {
  double most = -1;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double own = a[i * m + j];
      most = own > most ? own : most;
    }
  return most;
}
