// script: Matrix.elim([cVarDef("t")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, float *a) {
  float t[n + 1];
  for (int i = 0; i < n; i++) t[i] = a[i];
  for (int i = 1; i < n; i++) a[i] = t[i - 1];
}
