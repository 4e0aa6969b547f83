// script: Stencil.compute_at([cFor("k")])
// expect: refuse
// says: `t` cannot belong
float kernel(int n, float *b) {
  float t[n + 1];
  for (int k = 0; k <= n; k++) t[k] = k;
  for (int i = 0; i < n; i++) b[i] = t[i];
  return t[n];
}
