// script: Variable.unfold([cVarDef("t")], at=[cArrayWrite("b")])
// expect: refuse
// says: has no use at `at`
void kernel(int x, int *a, int *b) {
  int t = x / 2;
  a[0] = t;
  b[0] = 1;
}
