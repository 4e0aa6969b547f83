// script: Variable.bind("t", [sExpr("k * 2")])
// expect: refuse
// says: leaves open the order of two uses of `k`
int kernel(int k) {
  int v[2] = {k++, k * 2};
  return v[1];
}
