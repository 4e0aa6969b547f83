// script: Loop.fusion([cFor("i")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++)
    a[i] = i;
  for (int j = 0; j < n; j++)
    b[j] = a[j + 1];
}
