// sketch: for i { stage b  for j { a = _; } }
// expect: refuse
// says: (?s)does not use `b`.*`a`
void kernel(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = 0;
}
