// sketch: for i { for j { b = _; } }
// expect: refuse
// says: (?s)matches `b = _;`.*assigns to `a`
void kernel(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = 0;
}
