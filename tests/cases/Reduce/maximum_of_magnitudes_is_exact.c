// script: Loop.swap([cFor("j")])
// script: Omp.simd([cFor("j")])
// script: Omp.parallel_for([cFor("i")])
// shows: reduction\(max:most\)
#include <math.h>
double kernel(int n, int m, const double *a) {
  double most = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      double own = fabs(a[i * m + j]);
      most = own > most ? own : most;
    }
  return most;
}
