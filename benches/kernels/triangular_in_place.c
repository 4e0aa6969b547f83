// sizes: m=400 n=480 alpha=1.5 b=m*n a=m*m
/* b = alpha a' b, for a lower triangular a with a unit diagonal. */
void kernel(int m, int n, float alpha, float b[m][n], float a[m][m]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      for (int k = i + 1; k < m; k++) b[i][j] += a[k][i] * b[k][j];
      b[i][j] = alpha * b[i][j];
    }
}
