// script: Loop.fusion([cFor("i")], nb=3)
void kernel(int n, int m, double *a, double *b) {
  for (int i = 2; i <= n; i++)
    a[i] += 1;
  for (long j = 0; j < m; j++)
    b[j] = a[j];
  for (int k = 1; k < n; k++) {
    b[k] += b[k - 1];
  }
}
