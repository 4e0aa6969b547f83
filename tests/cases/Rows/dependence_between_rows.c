// script: Loop.swap([cFor("j")])
// expect: refuse
// says: dependence through `t`
void kernel(int n, int m, double **t) {
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++) t[i][j + 1] += t[i + 1][j];
}
