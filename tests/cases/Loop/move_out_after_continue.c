// script: Loop.move_out([cVarDef("q")])
// expect: refuse
// says: jumps past it
void kernel(int n, int d, int *a) { for (int i = 0; i < n; i++) { if (!d) continue; int q = n / d; a[i] = q; } }
