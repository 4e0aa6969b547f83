// sizes: n=700 a=n*n b=n*n
/* Ten steps of the heat equation on a plate. */
void kernel(int n, double *a, double *b) {
  for (int t = 0; t < 10; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = 0.25 * (a[(i - 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1] + a[(i + 1) * n + j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = 0.25 * (b[(i - 1) * n + j] + b[i * n + j - 1] + b[i * n + j + 1] + b[(i + 1) * n + j]);
  }
}
