// script: Loop.hoist_expr("row", [cArrayRead("w")], dest=[tBefore, cFor("i")], indep=["i"])
// expect: refuse
// says: depends on `i`
void kernel(int n, double *a, const double *w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[j] += w[i + j];
}
