// script: Loop.move_out([cVarDef("t")])
// expect: refuse
// says: through `a`
void kernel(int n, double *a) { for (int i = 0; i < n; i++) { double t = a[0]; a[i] = t + 1; } }
