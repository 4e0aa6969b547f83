// script: Loop.last_values([cFor("i")])
// expect: refuse
// says: no variable that every iteration sets
int kernel(int n, int *a) {
  int t = 0, u = 0;
  for (int i = 1; i < n; i++) {
    if (a[i] > 0) t = i;
  }
  return t + u;
}
