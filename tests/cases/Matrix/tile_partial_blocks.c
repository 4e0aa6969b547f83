// script: Matrix.tile([4, 8], [cVarDef("a")])
// shows: a\[i / 4\]\[j / 8\]\[i % 4\]\[j % 8\]
// args: n=7 m=13
void kernel(int n, int m, float *out) {
  float a[n][m];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 100 + j;
  for (int j = 0; j < m; j++) out[j] = a[n - 1][j] + a[0][m - 1 - j];
}
