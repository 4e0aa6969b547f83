// command: verify
// shows: is proved equal
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] < 0 ? -x[i] : x[i];
}
// file: b.c
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = (x[i] ^ x[i] >> 31) - (x[i] >> 31);
}
