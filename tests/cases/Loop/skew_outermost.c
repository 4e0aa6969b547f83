// script: Loop.skew(1, [cFor("i")])
// expect: unusable
// says: no loop is around the target
void kernel(int n, int *a) { for (int i = 0; i < n; i++) a[i] = i; }
