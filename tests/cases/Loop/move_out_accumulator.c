// script: Loop.move_out([cVarDef("t")])
// expect: refuse
// says: through `t`
void kernel(int n, int *a) { for (int i = 0; i < n; i++) { int t = 0; t += i; a[i] = t; } }
