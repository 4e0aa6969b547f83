// script: Loop.tile_trapezoids(8, 16, [cFor("t")])
// expect: refuse
// says: 8 steps need blocks of at least
void kernel(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i + 1]) / 2;
  }
}
