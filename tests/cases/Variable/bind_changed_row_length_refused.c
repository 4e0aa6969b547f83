// script: Variable.bind("rest", [sExpr("a + 1")])
// expect: refuse
// says: `n` is the length of some rows
void kernel(int n, double a[][n]) {
  n--;
  (a + 1)[1][0] = 7;
}
