// sizes: n=500 c=n*n x=n*n
/* The upper triangle of the covariances of centred columns. */
void kernel(int n, double *c, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      c[i * n + j] = 0;
      for (int k = 0; k < n; k++) c[i * n + j] += x[k * n + i] * x[k * n + j];
      c[i * n + j] /= n - 1;
    }
}
