// script: Loop.last_values([cFor("i")])
// expect: refuse
// says: depend on `u` of earlier iterations
int kernel(int n, int *a) {
  int t = 0, u = 0;
  for (int i = 1; i < n; i++) {
    u += a[i] & 7;
    t = 2 * u;
  }
  return t + u;
}
