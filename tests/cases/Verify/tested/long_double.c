// command: verify
// shows: only tested, not proved: .*`long double`
void kernel(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) y[i] = (long double)x[i] * x[i];
}
// file: b.c
void kernel(int n, const double *x, double *y) {
  for (int i = n - 1; i >= 0; i--) y[i] = (long double)x[i] * x[i];
}
