// script: Expr.replace("n-- * 0 + i % 8", [sExpr("i % 8")])
// expect: refuse
// says: side effects
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i + i] = b[i % 8] + 0.0;
}
