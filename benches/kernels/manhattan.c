// sizes: n=600 m=500 dim=96 d=n*m p=n*dim q=m*dim
#include <math.h>

/* City-block distances between two sets of points. */
void kernel(int n, int m, int dim, double d[n][m], const double p[n][dim], const double q[m][dim]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < dim; k++) sum += fabs(p[i][k] - q[j][k]);
      d[i][j] = sum;
    }
}
