// script: Loop.tile_trapezoids(2, 64, [cFor("t")])
// expect: refuse
// says: dependence through `[ab]`
void kernel(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = 1; i < n - 1; i++) a[i] = b[n - 1 - i];
  }
}
