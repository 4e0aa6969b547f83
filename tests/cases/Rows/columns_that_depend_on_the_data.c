// script: Loop.swap([cFor("j")])
// expect: refuse
// says: `t`
void kernel(int n, int m, double **t, const int *at) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) t[i][at[j]] = 2 * t[i][at[j]] + i;
}
