// sketch: for i { t = _; }
// sketch: for i { y = _; }
// shows: (?s)t\w*\[i\] = .*for.*y\[i\] =
void kernel(int n, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++) {
    double t = x[i] * 2;
    y[i] = t + 1;
  }
}
