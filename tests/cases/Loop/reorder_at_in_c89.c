// script: Loop.reorder_at([cPlusEq()], order=["i", "k", "j"])
void kernel(int n, const float *a, const float *b, float *c) {
  int i, j, k;
  float sum;
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) {
      sum = 0;
      for (k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
