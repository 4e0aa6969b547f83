// script: Loop.swap([cFor("j")])
// expect: refuse
// says: may be shorter than the guard expects
void kernel(int n, int m, double **t, const int *is_there) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (is_there[i] > 0) t[i][j] = 2 * t[i][j] + i;
}
