// sketch: parallel for i { ... }
// shows: (?s)a\[i - 1\].*omp parallel
void kernel(int n, double *a, double *b) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
  for (int i = 0; i < n; i++) b[i] = a[i] * 2;
}
