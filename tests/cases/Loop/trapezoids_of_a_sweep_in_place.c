// script: Loop.tile_trapezoids(2, 16, [cFor("t")])
// expect: refuse
// says: dependence through `a`
void kernel(int steps, int n, double *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++) a[i] = (a[i - 1] + a[i + 1]) / 2;
}
