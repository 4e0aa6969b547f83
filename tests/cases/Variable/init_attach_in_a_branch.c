// script: Variable.init_attach([cVarDef("t")])
// expect: refuse
// says: first assigns
void kernel(int n, float *a) { float t; if (n) t = 1; else t = 2; a[0] = t; }
