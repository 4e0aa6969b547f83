// script: Variable.fold([cVarDef("t")])
// expect: refuse
// says: is assigned after its declaration
void kernel(double x, double *a) {
  double t = x * x;
  t += 1;
  a[0] = x * x + t;
}
