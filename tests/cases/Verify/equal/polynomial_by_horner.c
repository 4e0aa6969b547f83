// command: verify
// shows: is proved equal
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = 3 * x[i] * x[i] * x[i] + 5 * x[i] - 7;
}
// file: b.c
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = (3 * x[i] * x[i] + 5) * x[i] - 7;
}
