// sketch: trapezoid for t by 2 { parallel for i by 16 { for i by 4 { ... } } }
// shows: (?s)omp parallel for.*band_i.*omp parallel for
void kernel(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i + 1]) / 2;
  }
}
