// script: Matrix.store_in([cFor("i")], var="sum", into="y")
// shows: y\[i\] = 2 \* y\[i\]
void kernel(int n, int m, double *y, const double *a) {
  int i, j;
  double sum;
  for (i = 0; i < n; i++) {
    sum = 0;
    for (j = 0; j < m; j++) sum += a[i * m + j];
    y[i] = 2 * sum;
  }
}
