// script: Matrix.stage([cFor("i")], var="x", into="packed")
// shows: packed\[k\]\[
void kernel(int n, double c[n][n], double x[n][n]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = n - 2 - i; j > i; j--) x[j][k] += c[i][k];
}
