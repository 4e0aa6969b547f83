// script: Loop.last_values([cFor("i")])
// script: Loop.reverse([cFor("i")])
double kernel(int n, int m, const double *a, double *y) {
  double s = 3, unused = 4;
  for (int i = 0; i < n; i++) {
    s = 0;
    for (int k = 0; k < m; k++) s += a[i * m + k];
    unused = 2 * s;
    y[i] = s;
  }
  return s + unused;
}
