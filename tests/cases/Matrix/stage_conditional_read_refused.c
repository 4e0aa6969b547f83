// script: Matrix.stage([cFor("i")], var="x")
// expect: refuse
// says: could touch cells
void kernel(int n, const int *mask, const double *x, double *restrict y) {
  for (int i = 0; i < n; i++)
    if (mask[i]) y[i] = x[i];
}
