// script: Matrix.stage([cFor("j")], var="c", into="row")
// lacks: row\[[^]]*\] = c\[
void kernel(int n, int m, int p, float *c, const float *a) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) c[i * m + j] = 1;
    for (int k = 0; k < p; k++)
      for (int l = 0; l < m; l++) c[i * m + l] *= a[k];
  }
}
