// script: Stencil.compute_at([cFor("k")])
// expect: refuse
// says: dependence through `t`
void kernel(int n, const float *restrict a, float *restrict b) {
  float t[n + 1];
  for (int k = 0; k < n; k++) t[k] = k > 0 ? t[k - 1] + a[k] : 0;
  for (int i = 0; i < n; i++) b[i] = t[i];
}
