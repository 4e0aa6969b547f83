// sizes: n=500 d=n*n t=n*n a=n*n b=n*n c=n*n
/* d = (a b) c, through t. */
void kernel(int n, float *d, float *t, const float *a, const float *b, const float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      t[i * n + j] = 0;
      for (int k = 0; k < n; k++) t[i * n + j] += a[i * n + k] * b[k * n + j];
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += t[i * n + k] * c[k * n + j];
      d[i * n + j] = sum;
    }
}
