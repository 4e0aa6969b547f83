// script: Flow.to_select([cWriteVar("most")])
// script: Loop.swap([cFor("j")])
// script: Omp.parallel_for([cFor("i")])
// cc: clang-19
// shows: reduction\(min:most\)
#include <math.h>
double kernel(int n, int m, const double *a) {
  double most = 1e300;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double own = a[i * m + j] * a[i * m + j];
      most = fmin(most, own);
    }
  return most;
}
