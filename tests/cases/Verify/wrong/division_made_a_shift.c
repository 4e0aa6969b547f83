// command: verify
// expect: refuse
// says: x\[\d+\]=-
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] / 8;
}
// file: b.c
void kernel(int n, const int *x, int *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] >> 3;
}
