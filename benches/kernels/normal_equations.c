// sizes: n=1000 y=n t=n a=n*n x=n
/* y gains the transpose of a times a x, through t. */
void kernel(int n, double *y, double *t, const double *a, const double *x) {
  for (int i = 0; i < n; i++) {
    t[i] = 0;
    for (int j = 0; j < n; j++) t[i] += a[i * n + j] * x[j];
    for (int j = 0; j < n; j++) y[j] += a[i * n + j] * t[i];
  }
}
