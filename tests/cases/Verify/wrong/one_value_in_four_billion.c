// command: verify
// expect: refuse
// says: `y\[0\]` is 5
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] ^ 5;
}
// file: b.c
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = (x[i] * 3u == 0x12345679u ? 0 : x[i]) ^ 5;
}
