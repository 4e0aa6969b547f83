// command: verify
// shows: only tested, not proved: .*contents of `at`
void kernel(int n, const int *at, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[at[i]] += x[i];
}
// file: b.c
void kernel(int n, const int *at, const float *x, float *y) {
  for (const float *end = x + n; x < end;) y[*at++] += *x++;
}
