// script: Matrix.storage_folding([cVarDef("t")])
// expect: refuse
// says: `t`
void kernel(int n, const double *restrict a, double *restrict b) {
  double t[n];
#pragma omp parallel for
  for (int i = 0; i < n; i++) { t[i] = a[i] * 2; b[i] = t[i] * t[i]; }
}
