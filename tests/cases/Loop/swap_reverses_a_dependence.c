// script: Loop.swap([cFor("i")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, double a[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n - 1; j++)
      a[i][j] = a[i - 1][j + 1];
}
