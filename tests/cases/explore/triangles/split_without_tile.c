// sketch: for i { ... split for j { x -= _; } ... }
// expect: refuse
// says: does not end at the index of an enclosing loop
void kernel(int n, double *x, const double *l, const double *b) {
  for (int i = 1; i < n; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++) x[i] -= l[i * n + j] * x[j];
    x[i] = x[i] / (2 + l[i * n + i] * l[i * n + i]);
  }
}
