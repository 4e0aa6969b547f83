// sizes: m=400 n=300 r=n*n a=m*n q=m*n
#include <math.h>

/* The QR factorisation by the modified method of Gram and Schmidt. */
void kernel(int m, int n, double r[n][n], double a[m][n], double q[m][n]) {
  for (int k = 0; k < n; k++) {
    double norm = 0;
    for (int i = 0; i < m; i++) norm += a[i][k] * a[i][k];
    r[k][k] = sqrt(norm);
    for (int i = 0; i < m; i++) q[i][k] = a[i][k] / r[k][k];
    for (int j = k + 1; j < n; j++) {
      r[k][j] = 0;
      for (int i = 0; i < m; i++) r[k][j] += q[i][k] * a[i][j];
      for (int i = 0; i < m; i++) a[i][j] = a[i][j] - q[i][k] * r[k][j];
    }
  }
}
