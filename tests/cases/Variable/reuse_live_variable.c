// script: Variable.reuse("x", [cVarDef("t")])
// expect: refuse
// says: is still in use
double kernel(double x, double *a) { double t = 1; a[0] = t; return x; }
