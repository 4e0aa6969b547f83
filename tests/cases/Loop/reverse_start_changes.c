// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: through `lo`
int kernel(int lo, int n, double *a) { for (int i = lo; i < n; i++) { a[i] = 1; lo = 0; } return lo; }
