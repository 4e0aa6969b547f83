// script: Matrix.delocalize("m", [cFor("i")], dim=4)
// expect: refuse
// says: `min` is not the one operation
int kernel(int n, const int *a, const int *b) {
  int m = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] > m) m = a[i];
    if (b[i] < m) m = b[i];
  }
  return m;
}
