// script: Loop.move_out([cVarDef("t")])
// expect: refuse
// says: volatile or atomic accesses to `port`
void kernel(int n, volatile int *port, int *a) { for (int i = 0; i < n; i++) { int t = *port; a[i] = t; } }
