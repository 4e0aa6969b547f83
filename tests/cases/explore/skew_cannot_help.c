// sketch: for t by 4 { skew for i by 6 { for t { for i { a = _; } } } }
// expect: refuse
// says: `a`
void kernel(int steps, int n, double *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) a[i] = a[n - 1 - i] + 1;
}
