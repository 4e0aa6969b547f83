// script: Matrix.elim([cVarDef("t")])
// expect: refuse
// says: one plain assignment
void kernel(int n, const float *restrict a, float *restrict b) {
  float t[n + 1];
  for (int i = 0; i < n; i++) t[i] = a[i];
  t[0] = 0;
  for (int i = 0; i < n; i++) b[i] = t[i];
}
