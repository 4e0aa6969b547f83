// script: Matrix.elim([cVarDef("t")])
// expect: refuse
// says: may not have been written
void kernel(int n, int m, const float *restrict a, float *restrict b) {
  float t[1000];
  for (int i = 0; i < n; i++) t[i] = a[i];
  for (int i = 0; i < m; i++) b[i] = t[i];
}
