// sketch: for t by 4 { skew for i by 4 { parallel for t { ... } } }
// shows: omp parallel for.*\s+for \(\w+ t
void kernel(int steps, int n, double *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++) a[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
}
