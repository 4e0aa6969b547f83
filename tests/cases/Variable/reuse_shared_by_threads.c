// script: Variable.reuse("x", [cVarDef("t")])
// expect: refuse
// says: parallel loop
void kernel(int n, double x, double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) { double t = i; a[i] = t; }
}
