// script: Loop.move_out([cVarDef("t")])
// expect: refuse
// says: uses `i`
void kernel(int n, int *a) { for (int i = 0; i < n; i++) { int t = i / 2; a[i] = t; } }
