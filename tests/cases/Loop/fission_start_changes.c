// script: Loop.fission([tBefore, cArrayWrite("b")])
// expect: refuse
// says: `first`
void kernel(int n, int first, double *restrict b) {
  for (int i = first; i < n; i++) {
    first++;
    b[i] = 1;
  }
}
