// sizes: n=500 c=n*n l=n*n b=n*n
/* c = l b, for a lower triangular l. */
void kernel(int n, double *c, const double *l, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k <= i; k++) sum += l[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
