// sizes: n=4000 m=3000 c=n+m a=n b=m
/* c gains the product of two polynomials. */
void kernel(int n, int m, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) c[i + j] += a[i] * b[j];
}
