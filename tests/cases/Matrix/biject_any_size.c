// script: Matrix.biject("mirrored", [cVarDef("a")])
// args: m=3 n=5
int mirrored(int m, int n, int i, int j) { return (n - 1 - j) * m + i; }
void kernel(int m, int n, float *out) {
  float a[m][n];
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i][j] = i * 100 + j;
  for (int i = 0; i < m; i++) out[i] = a[i][n - 1] - a[m - 1][i];
}
