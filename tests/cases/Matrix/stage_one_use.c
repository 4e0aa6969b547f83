// script: Matrix.stage([cFor("i")], var="x", along=["j"], into="packed")
// shows: x\[i \* m \+ k\] \* packed\[k\]\[j\]
void kernel(int n, int m, double *c, const double *x) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++)
      for (int j = 0; j <= i; j++) c[i * n + j] += x[i * m + k] * x[j * m + k];
}
