// script: Loop.unswitch([cIf()])
// expect: refuse
// says: through `a`
void kernel(int n, int *a) { for (int i = 0; i < n; i++) if (a[0]) a[i] = 0; }
