// sizes: n=400 m=300 x=n*m u=n*n
// dominant: u
/* Solves u x = b in place for m right-hand sides, from the last row. */
void kernel(int n, int m, float *x, const float *u) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j < m; j++) {
      float s = x[i * m + j];
      for (int k = i + 1; k < n; k++) s -= u[i * n + k] * x[k * m + j];
      x[i * m + j] = s / u[i * n + i];
    }
}
