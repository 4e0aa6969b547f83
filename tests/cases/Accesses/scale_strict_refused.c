// script: Accesses.scale([cVarDef("t")], factor=3)
// expect: refuse
// says: --fp relaxed
double kernel(double x) {
  double t = x;
  return t;
}
