// script: Loop.reorder([cFor("i")], order=["k", "i", "j"])
void kernel(int n, int m, int p, float *a) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++)
      for (int k = 1; k < p; k++)
        a[(i * m + j) * p + k] += a[((i - 1) * m + j + 1) * p + k] + a[(i * m + j) * p + k - 1];
}
