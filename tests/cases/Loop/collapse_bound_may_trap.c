// script: Loop.collapse([cFor("i")])
// expect: refuse
// says: might overflow or trap
void kernel(int n, double *a) { for (int i = 0; i < n; i++) for (int j = 0; j < 100 / n; j++) a[j] += i; }
