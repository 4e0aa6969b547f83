// script: Loop.last_values([cFor("i")])
// expect: refuse
// says: may end early
int kernel(int n, int *a) {
  int t = 0, u = 0;
  for (int i = 1; i < n; i++) {
    t = 0;
    if (a[i]) continue;
    t = 1;
  }
  return t + u;
}
