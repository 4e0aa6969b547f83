// script: Variable.reuse("a[0]", [cVarDef("t")])
// expect: refuse
// says: through `a`
void kernel(double *a) { double t = a[1]; a[1] = a[0]; a[0] = t; }
