// script: Expr.replace("0", [cWrite()])
// expect: unusable
// says: is a statement
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i + i] = b[i % 8] + 0.0;
}
