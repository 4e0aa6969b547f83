// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: other than by its name
void kernel(int *a) { int t = 1, *p = &t; *p = 2; a[0] = t; }
