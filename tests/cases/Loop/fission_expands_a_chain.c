// script: Loop.fission([tBefore, cArrayWrite("b")])
// args: n=9 m=4
void kernel(int n, int m, int *restrict a, int *restrict b) {
  for (int i = 0; i < n; i++) {
    const int quotient = i / m;
    const int is_odd = quotient & 1;
    a[i] = quotient;
    b[i] = is_odd;
  }
}
