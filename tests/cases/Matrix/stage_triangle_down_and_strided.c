// script: Matrix.stage([cFor("i")], var="a", into="own")
// script: Matrix.stage([cFor("i", body=[cPlusEq()])], var="x", into="xs")
void kernel(int n, double a[n][n], const double *x) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j <= i; j += 2) a[i][j] += x[j];
}
