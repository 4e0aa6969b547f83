// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: through `k`
void kernel(int n, int k, int *a) { int t = k; for (int i = 0; i < n; i++) { a[i] = t; k = i; } }
