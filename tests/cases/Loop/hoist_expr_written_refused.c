// script: Loop.hoist_expr("old", [cArrayRead("a")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, double *a) {
  for (int i = 1; i < n; i++) a[i] = 2 * a[i - 1];
}
