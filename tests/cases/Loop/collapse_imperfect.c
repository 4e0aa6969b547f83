// script: Loop.collapse([cFor("i")])
// expect: refuse
// says: is not one loop
void kernel(int n, double *a) { for (int i = 0; i < n; i++) { a[0] = 1; for (int j = 0; j < n; j++) a[j] += i; } }
