// script: Accesses.precision("float", [cVarDef("a")])
// expect: refuse
// says: would lose digits
double kernel(double x) {
  double a = x / 3;
  return a;
}
