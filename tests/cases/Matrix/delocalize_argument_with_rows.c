// script: Matrix.delocalize("a", [cFor("t")], dim=2)
// script: Specialize.any("t % 2", [cAny])
void kernel(int m, int n, unsigned *a) {
  for (int t = 0; t < 4; t++)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) a[i * n + j] *= t + j;
}
