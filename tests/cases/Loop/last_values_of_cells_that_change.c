// script: Loop.last_values([cFor("i")])
// expect: refuse
// says: compute a last value after the loop
int kernel(int n, int *a) {
  int t = 0, u = 0;
  for (int i = 1; i < n; i++) {
    t = a[i] ^ a[i - 1];
    a[i] = t;
  }
  return t + u;
}
