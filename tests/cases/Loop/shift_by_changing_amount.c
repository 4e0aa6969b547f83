// script: Loop.shift("k", [cFor("i")])
// expect: refuse
// says: through `k`
void kernel(int n, int k, int *a) { for (int i = 0; i < n; i++) a[i] = k++; }
