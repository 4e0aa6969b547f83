// script: Loop.fission([tBefore, cArrayWrite("y")])
void kernel(int n, double *x, double *y) {
  for (int i = n - 1; i >= 2; i -= 2) {
    const int previous = i - 1;
    double old = x[previous], pair[2];
    pair[0] = old;
    pair[1] = x[i];
    x[previous] = old * old;
    y[previous] = old + pair[0] * pair[1];
  }
}
