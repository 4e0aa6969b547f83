// script: Loop.move_out([cVarDef("q")])
// script: Loop.move_out([cArrayWrite("b")])
// args: n=0 d=0
// args: n=5 d=2
void kernel(int n, int d, int *a, int *b) {
  for (int i = 0; i < n; i++) {
    a[i] = i;
    int q = 100 / d;
    b[0] = q;
  }
}
