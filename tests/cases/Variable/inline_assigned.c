// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: is assigned after its declaration
void kernel(int *a) { int t = 1; t++; a[0] = t; }
