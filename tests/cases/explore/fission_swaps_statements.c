// sketch: for i { b = _; }
// sketch: for i { a = _; }
// shows: (?s)b\[i\] =.*for.*a\[i\] =
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] + 1;
    b[i] = b[i] * 2;
  }
}
