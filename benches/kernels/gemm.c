// sizes: n=600 c=n*n a=n*n b=n*n
/* General matrix product, c = 1.5 a b + 0.5 c. */
void kernel(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) c[i * n + j] *= 0.5;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i * n + j] += 1.5 * a[i * n + k] * b[k * n + j];
  }
}
