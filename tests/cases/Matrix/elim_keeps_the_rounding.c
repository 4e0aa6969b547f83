// script: Matrix.elim([cVarDef("t")])
void kernel(int n, const double *a, double *b) {
  float t[n + 2];
  for (int i = 0; i < n; i++) {
    const double half = a[i] / 2;
    t[i + 1] = half * half;
  }
  for (long k = 1; k < n; k++) b[k] = t[k] - t[k + 1];
}
