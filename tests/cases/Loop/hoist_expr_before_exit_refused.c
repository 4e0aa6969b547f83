// script: Loop.hoist_expr("h", [sExpr("7 / (3 - i)")])
// expect: refuse
// says: may trap
void check(int d);
int kernel(void) {
  int r = 0;
  for (int i = 0; i < 5; i++) {
    check(3 - i);
    r += 7 / (3 - i);
  }
  return r;
}
