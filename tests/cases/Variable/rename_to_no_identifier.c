// script: Variable.rename([cVarDef("t")], into="u = 0, v")
// expect: unusable
// says: is not a C identifier
void kernel(double *a) {
  double t = a[0];
  a[0] = t * t;
}
