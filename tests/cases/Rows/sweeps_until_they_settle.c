// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// args: n=9 m=14 most=3
// shows: err_parts
// shows: ot_rows_apart
#include <math.h>
int kernel(int n, int m, double **u, double **v, double tol, int most) {
  double err = 1.0; int it = 0;
  while (err > tol && it < most) {
    err = 0.0;
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < m - 1; i++) {
        v[j][i] = 0.25 * (u[j][i + 1] + u[j][i - 1] + u[j - 1][i] + u[j + 1][i]);
        err = fmax(err, fabs(v[j][i] - u[j][i]));
      }
    double **t = u; u = v; v = t;
    it++;
  }
  return it;
}
