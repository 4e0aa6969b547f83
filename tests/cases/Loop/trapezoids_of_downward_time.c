// script: Loop.tile_trapezoids(2, 16, [cFor("t")])
// expect: refuse
// says: the loop must count up by 1
void kernel(int steps, int n, double *a, double *b) {
  for (int t = steps; t > 0; t--) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i + 1]) / 2;
  }
}
