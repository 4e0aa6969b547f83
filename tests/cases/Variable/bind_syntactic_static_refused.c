// script: Variable.bind_syntactic([sExpr("2.0 * 3.0")], dest=[tBefore, cVarDef("y")])
// expect: refuse
// says: not computed while the code runs
double kernel(double x) {
  double y = x;
  static double c = 2.0 * 3.0;
  return y * c;
}
