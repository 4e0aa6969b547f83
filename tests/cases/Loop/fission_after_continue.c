// script: Loop.fission([tBefore, cArrayWrite("b")])
// expect: refuse
// says: a `continue` would skip
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) continue;
    b[i] = a[i];
  }
}
