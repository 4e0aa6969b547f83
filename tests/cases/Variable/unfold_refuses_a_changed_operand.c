// script: Variable.unfold([cVarDef("t")])
// expect: refuse
// says: dependence through `a`
void kernel(int *a) {
  int t = a[0];
  a[0] = a[1];
  a[1] = t;
}
