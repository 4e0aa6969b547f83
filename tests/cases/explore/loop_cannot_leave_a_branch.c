// sketch: for j { for i { a = _; } }
// expect: refuse
// says: no loop moves through it
void kernel(int n, const float *x, float a[n][n]) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      for (int j = 0; j < n; j++) a[j][i] = i;
}
