// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: has an effect
void kernel(int k, int *a) { int t = k++; a[0] = t + t; }
