// script: Variable.reuse("a[k]", [cVarDef("t")])
// expect: refuse
// says: through `k`
void kernel(int k, double *a) { double t = 1; k++; a[k] = t; }
