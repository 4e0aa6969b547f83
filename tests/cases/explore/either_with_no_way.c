// sketch: either { parallel for i { ... } } or { for k { ... } }
// expect: refuse
// says: (?s)`a`.*no `for` loop over `k`
void kernel(int n, float *a) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}
