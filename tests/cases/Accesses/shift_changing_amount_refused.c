// script: options(fp="relaxed")
// script: Accesses.shift([cVarDef("t")], factor="x")
// expect: refuse
// says: `x` may change
double kernel(double x) {
  double t = x;
  x += 1;
  return t;
}
