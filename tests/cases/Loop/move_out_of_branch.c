// script: Loop.move_out([cVarDef("q")])
// expect: refuse
// says: its branch is not taken
void kernel(int n, int d, int *a) { for (int i = 0; i < n; i++) if (d) { int q = n / d; a[i] = q; } }
