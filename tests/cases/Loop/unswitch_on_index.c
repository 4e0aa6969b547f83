// script: Loop.unswitch([cIf()])
// expect: refuse
// says: depends on `i`
void kernel(int n, int *a) { for (int i = 0; i < n; i++) if (i & 1) a[i] = 0; }
