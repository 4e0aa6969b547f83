// script: Variable.reuse("a[0]", [cVarDef("t")])
// expect: refuse
// says: jumps past it
void kernel(int k, double *a) { double t = 1; if (k) return; a[0] = t; }
