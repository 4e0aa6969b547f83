// script: Expr.replace("b[i % 8]", [cWrite(), dRHS])
// expect: refuse
// says: may change the rounding
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i + i] = b[i % 8] + 0.0;
}
