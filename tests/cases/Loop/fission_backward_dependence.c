// script: Loop.fission([tBefore, cArrayWrite("b")])
// expect: refuse
// says: dependence through `b`
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1];
    b[i] = a[i] + 1;
  }
}
