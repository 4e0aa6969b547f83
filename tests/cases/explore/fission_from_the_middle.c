// sketch: for i { a = _; c = _; }
// shows: (?s)a\[i\] =[^}]*c\[i\] =
void kernel(int n, double *restrict a, double *restrict b, double *restrict c) {
  for (int i = 0; i < n; i++) {
    a[i] = i;
    b[i] = a[i] * 2;
    c[i] = a[i] + 1;
  }
}
