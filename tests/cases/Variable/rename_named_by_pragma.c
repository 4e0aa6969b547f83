// script: Variable.rename([cVarDef("t")], into="u")
// expect: refuse
// says: a pragma names `t`
void kernel(int n, double *a) {
  double t;
#pragma omp parallel for private(t)
  for (int i = 0; i < n; i++) {
    t = a[i] + 1;
    a[i] = t * t;
  }
}
