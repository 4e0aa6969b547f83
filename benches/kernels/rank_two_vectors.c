// sizes: n=1200 alpha=1.5 beta=1.2 w=n a=n*n u1=n v1=n u2=n v2=n x=n y=n z=n
/* A rank-two update of a, then products with its transpose and with itself. */
void kernel(int n, double alpha, double beta, double w[n], double a[n][n], double u1[n], double v1[n], double u2[n],
            double v2[n], double x[n], double y[n], double z[n]) {
  int i, j;
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) a[i][j] = a[i][j] + u1[i] * v1[j] + u2[i] * v2[j];
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) x[i] = x[i] + beta * a[j][i] * y[j];
  for (i = 0; i < n; i++) x[i] = x[i] + z[i];
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) w[i] = w[i] + alpha * a[i][j] * x[j];
}
