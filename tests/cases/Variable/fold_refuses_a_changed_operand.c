// script: Variable.fold([cVarDef("t")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, int *a) {
  int t = a[0] + 1;
  for (int i = 0; i < n; i++) a[i] = a[0] + 1 + t;
}
