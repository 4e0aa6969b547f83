// script: Loop.last_values([cFor("i")])
// expect: refuse
// says: has another effect
int kernel(int n, int *a) {
  int t = 0, u = 0;
  for (int i = 1; i < n; i++) {
    t = a[0]++;
  }
  return t + u;
}
