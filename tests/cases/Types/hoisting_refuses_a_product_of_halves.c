// script: Loop.hoist_expr("t", [sExpr("s * s")], dest=[tBefore, cFor("i")])
// expect: refuse
// says: type
void kernel(int n, _Float16 s, _Float16 *a) {
  for (int i = 0; i < n; i++) a[i] = s * s - a[i];
}
