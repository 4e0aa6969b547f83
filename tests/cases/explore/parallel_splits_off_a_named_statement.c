// sketch: parallel for i { b = _; }
// shows: omp parallel
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 1; i < n; i++) {
    b[i] = i;
    a[i] += a[i - 1];
  }
}
