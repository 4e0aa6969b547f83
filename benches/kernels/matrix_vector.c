// sizes: n=1000 y=n a=n*n x=n
/* y = a x. */
void kernel(int n, double *y, const double *a, const double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}
