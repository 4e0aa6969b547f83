// sizes: n=480 m=400 alpha=1.5 beta=1.2 c=n*n a=n*m b=n*m
/* The lower triangle of c = alpha (a b' + b a') + beta c. */
void kernel(int n, int m, double alpha, double beta, double c[n][n], double a[n][m], double b[n][m]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) c[i][j] *= beta;
    for (int k = 0; k < m; k++)
      for (int j = 0; j <= i; j++) c[i][j] += a[j][k] * alpha * b[i][k] + b[j][k] * alpha * a[i][k];
  }
}
