// script: Loop.grid_enumerate([cFor("i")])
// expect: refuse
// says: up to a product
void kernel(int n, int *a) { for (int i = 0; i < n; i++) a[i] = i; }
