// sizes: n=1500 x=n l=n*n b=n
// dominant: l
/* Solves l x = b for a lower triangular l. */
void kernel(int n, double x[n], double l[n][n], double b[n]) {
  for (int i = 0; i < n; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++) x[i] -= l[i][j] * x[j];
    x[i] = x[i] / l[i][i];
  }
}
