// script: Loop.tile(4, [cFor("i")])
// script: Loop.unroll([cFor("i")])
void kernel(int n, double *a) { for (int i = 0; i < n; i++) a[i + 1] += a[i]; }
