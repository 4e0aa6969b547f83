// script: Loop.color(2, [cFor("i")])
void kernel(int n, double *a) { for (int i = n; i >= 2; i--) a[i - 2] += a[i]; }
