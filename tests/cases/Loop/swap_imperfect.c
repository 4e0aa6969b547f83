// script: Loop.swap([cFor("i")])
// expect: refuse
// says: not perfectly nested
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    for (int j = 0; j < n; j++)
      a[i] += j;
  }
}
