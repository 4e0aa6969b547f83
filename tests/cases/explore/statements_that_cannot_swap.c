// sketch: for i { b = _; a = _; }
// expect: refuse
// says: `a`
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++) {
    a[i] = i;
    b[i] = a[i] * 2;
  }
}
