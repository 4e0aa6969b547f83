// sizes: n=1000 y=n a=n*n x=n
/* y gains the transpose of a times x. */
void kernel(int n, double *y, const double *a, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += a[j * n + i] * x[j];
}
