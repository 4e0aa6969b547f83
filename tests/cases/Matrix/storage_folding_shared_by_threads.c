// script: Matrix.storage_folding([cVarDef("t")], size=2)
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: dependence through `t`
void kernel(int n, float *a) {
  float t[n + 1];
  for (int i = 0; i < n; i++) {
    t[i] = a[i];
    a[i] = t[i] * t[i];
  }
}
