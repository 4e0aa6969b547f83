// script: Variable.rename([cVarDef("t")], into="n")
// expect: refuse
// says: the name `n` is taken
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[i] = t * n;
  }
}
