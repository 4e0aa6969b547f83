// script: Expr.replace("2.0", [cWrite(), dLHS], trust="anything")
// expect: refuse
// says: not a cell of type
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i + i] = b[i % 8] + 0.0;
}
