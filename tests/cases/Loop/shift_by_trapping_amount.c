// script: Loop.shift("n / k", [cFor("i")])
// expect: refuse
// says: might overflow or trap
void kernel(int n, int k, int *a) { for (int i = 0; i < n; i++) a[i] = k; }
