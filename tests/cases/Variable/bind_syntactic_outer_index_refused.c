// script: Variable.bind_syntactic([sExpr("0.5 * i")], dest=[tBefore, cFor("i")])
// expect: refuse
// says: what it reads may change
void kernel(int n, double *a) {
  int i = 0;
  for (i = 0; i < n; i++) a[i] = 0.5 * i;
}
