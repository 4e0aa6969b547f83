// script: options(fp="relaxed")
// script: Accesses.scale([cVarDef("t")], factor=2)
// expect: refuse
// says: `t` escapes
double kernel(double x) {
  double t[2] = {x, x}, *p = t;
  return p[1];
}
