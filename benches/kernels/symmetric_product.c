// sizes: m=400 n=480 alpha=1.5 beta=1.2 c=m*n a=m*m b=m*n
/* c = alpha a b + beta c, for a symmetric a of which the lower triangle is stored. */
void kernel(int m, int n, double alpha, double beta, double c[m][n], double a[m][m], double b[m][n]) {
  int i, j, k;
  double sum;
  for (i = 0; i < m; i++)
    for (j = 0; j < n; j++) {
      sum = 0;
      for (k = 0; k < i; k++) {
        c[k][j] += alpha * b[i][j] * a[i][k];
        sum += b[k][j] * a[i][k];
      }
      c[i][j] = beta * c[i][j] + alpha * b[i][j] * a[i][i] + alpha * sum;
    }
}
