// script: Loop.tile_trapezoids(2, 16, [cFor("t")])
// expect: refuse
// says: neither a sweep that counts up by 1
void kernel(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = n - 2; i > 0; i--) a[i] = (b[i - 1] + b[i + 1]) / 2;
  }
}
