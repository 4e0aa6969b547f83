// script: Matrix.local_name([cFor("i")], var="t", into="u")
// expect: refuse
// says: `t` cannot be staged
void kernel(int n, const double *restrict a, double *restrict b) {
  double t[2];
#pragma omp parallel for private(t)
  for (int i = 0; i < n; i++) { t[0] = a[i] * 2; t[1] = a[i] + 1; b[i] = t[0] * t[1]; }
}
