// script: Loop.collapse([cFor("i")])
// expect: refuse
// says: `m`
void kernel(int n, int m, double *a) { for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) m -= a[j] > 0; }
