// script: Expr.replace("i & 3", [sExpr("i % 8")])
// expect: refuse
// says: trust=
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i + i] = b[i % 8] + 0.0;
}
