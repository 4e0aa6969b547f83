// The two differ in a pointer, which the arithmetic rules cannot compare.
// script: Expr.replace("a[i % 8]", [cArrayRead("b")])
// expect: refuse
// says: is not an integer, a `float` or a `double`
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i + i] = b[i % 8] + 0.0;
}
