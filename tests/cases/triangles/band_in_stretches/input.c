void kernel(int n, float *y, const float *a, const float *x) {
  for (int i = 0; i < n; i++)
    for (int k = i; k <= i + 40; k++) y[i] += a[i * n + k] * x[k];
}
