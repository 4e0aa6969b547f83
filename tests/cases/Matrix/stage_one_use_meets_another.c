// script: Matrix.stage([cFor("k")], var="b", along=["i"])
// expect: refuse
// says: dependence through `b`
void kernel(int n, double b[n][8]) {
  for (int i = 0; i < n; i++) {
    for (int k = 0; k <= i; k++)
      for (int j = 0; j < 8; j++) b[i][j] -= b[k][j];
  }
}
