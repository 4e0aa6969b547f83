// script: Variable.reuse("a[0]", [cVarDef("t")])
// expect: refuse
// says: of the type of `t`
void kernel(float *a) { double t = 0.1; t *= 3; a[0] = t; }
