// script: Variable.fold([cVarDef("t")])
// expect: refuse
// says: another type than its initialiser
void kernel(double x, double *a) {
  float t = x * x;
  a[0] = x * x + t;
}
