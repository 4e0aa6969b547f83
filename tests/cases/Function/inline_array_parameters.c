// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()])
static const float taps[2][2] = {{1, 2}, {3, 4}};
static void scale(int m, int n, float a[m][n], const float by[2][2]) {
  static const float bias[2] = {0.5f, 0.25f};
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i][j] = a[i][j] * by[i % 2][j % 2] + bias[j % 2] + sizeof(by[0]);
}
void kernel(int n, int j, float x[n][j]) {
  scale(n, j, x, taps);
  for (int i = 0; i < n; i++) scale(1, j, x + i, taps);
}
