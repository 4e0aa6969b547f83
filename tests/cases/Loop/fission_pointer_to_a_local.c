// script: Loop.fission([tBefore, cArrayWrite("y")])
// expect: refuse
// says: `own`
void kernel(int n, double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++) {
    double own = x[i];
    double *chosen = i % 2 ? &own : &x[i];
    x[i] = 1;
    y[i] = *chosen;
  }
}
