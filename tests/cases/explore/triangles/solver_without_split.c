// sketch: for i by 4 { ... for j by 512 { for j { unroll for i { x -= _; } } } ... }
// expect: refuse
// says: dependence
void kernel(int n, double *x, const double *l, const double *b) {
  for (int i = 1; i < n; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++) x[i] -= l[i * n + j] * x[j];
    x[i] = x[i] / (2 + l[i * n + i] * l[i * n + i]);
  }
}
