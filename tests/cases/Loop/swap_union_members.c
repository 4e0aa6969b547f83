// script: Loop.swap([cFor("i")])
// expect: refuse
// says: dependence through `u`
union cell {
  float number;
  int bits;
};
void kernel(int n, union cell u[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n - 1; j++)
      u[i][j].number = u[i - 1][j + 1].bits;
}
