// script: Stencil.compute_at([cFor("k")])
// expect: refuse
// says: writes `t`
void kernel(int n, float *restrict t, float *restrict b) {
  for (int k = 0; k < n; k++) t[k] = k;
  for (int i = 1; i < n; i++) b[i] = t[i - 1];
}
