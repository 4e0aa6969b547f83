// script: Loop.tile(4, [cFor("i")])
// expect: refuse
// says: stop early
int kernel(int n, int *a) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) break;
  return n;
}
