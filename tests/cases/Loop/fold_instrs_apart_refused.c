// script: Loop.fold_instrs([cArrayWrite("a")])
// expect: refuse
// says: not neighbouring
void kernel(double *a, double *b) {
  a[0] = b[0];
  b[1] = 2;
  a[1] = b[1];
}
