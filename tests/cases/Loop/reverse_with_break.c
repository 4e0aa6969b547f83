// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: may stop early
void kernel(int n, double *a) { for (int i = 0; i < n; i++) { if (a[i] < 0) break; a[i] = 1; } }
