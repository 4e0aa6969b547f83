// script: Loop.collapse([cFor("i")])
// expect: refuse
// says: the bounds of `j` depend on `i`
void kernel(int n, double *a) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) a[j] += i; }
