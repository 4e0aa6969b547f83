// script: Variable.bind_syntactic([sExpr("7 / d")], dest=[tBefore, cCall("check")])
// expect: refuse
// says: may trap
void check(int d);
int kernel(int d) {
  check(d);
  int r = 7 / d;
  return r;
}
