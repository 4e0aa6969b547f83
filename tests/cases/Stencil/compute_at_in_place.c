// script: Stencil.compute_at([cFor("k")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, float *a) {
  float t[n + 1];
  for (int k = 0; k < n; k++) t[k] = a[k];
  for (int i = 1; i < n; i++) a[i] = t[i - 1];
}
