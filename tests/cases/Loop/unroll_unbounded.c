// script: Loop.unroll([cFor("i")])
// expect: refuse
// says: no small constant limit
void kernel(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; }
