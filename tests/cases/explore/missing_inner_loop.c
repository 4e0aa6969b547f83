// sketch: for i by 4 { for j { a = _; } }
// expect: refuse
// says: still needs a loop over `i`
void kernel(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = 0;
}
