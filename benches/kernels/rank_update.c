// sizes: n=500 c=n*n a=n*n
/* The lower triangle of c gains a times its transpose. */
void kernel(int n, double *c, const double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * a[j * n + k];
}
