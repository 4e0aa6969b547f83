// script: Variable.bind("t", [sExpr("n & 1")])
// expect: refuse
// says: the compound literal would end
int kernel(int n, int *q) {
  int *p = n > 0 ? (int[]){1, 2} + (n & 1) : q;
  return p[0];
}
