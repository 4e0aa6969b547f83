// script: Loop.normalize([cFor("i")])
// shows: (?s)y\[i\] = i;.*s \+= a
double kernel(int n, int m, const double *a, double *y) {
  double s = 3;
  for (int i = 0; i < n; i++) {
    s = 0;
    for (int k = 0; k < m; k++) s += a[i * m + k];
    y[i] = i;
  }
  return s;
}
