// command: verify
// shows: is proved equal
void kernel(int n, const int *at, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = 2 * x[at[i]];
}
// file: b.c
void kernel(int n, const int *at, const float *x, float *y) {
  for (int i = n; i-- > 0;) y[i] = x[at[i]] + x[at[i]];
}
