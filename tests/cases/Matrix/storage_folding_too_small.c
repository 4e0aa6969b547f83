// script: Matrix.storage_folding([cVarDef("t")], dim=0, size=2)
// expect: refuse
// says: too small for `t`
// says: 3 would be enough
void kernel(int n, float *a) {
  float t[n + 1];
  for (int i = 0; i < n; i++) {
    t[i] = a[i];
    if (i >= 2) a[i] = t[i - 2];
  }
}
