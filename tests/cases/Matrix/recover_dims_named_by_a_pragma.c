// script: Matrix.recover_dims([cVarDef("t")])
// expect: refuse
// says: a pragma names `t`
void kernel(int n, int m, const double *restrict a, double *restrict b) {
  double t[m];
#pragma omp parallel for private(t)
  for (int i = 0; i < n; i++) { for (int j = 0; j < m; j++) t[j] = a[i] * j; for (int j = 0; j < m; j++) b[i] += t[j]; }
}
