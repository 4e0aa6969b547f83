// script: Loop.reorder([cFor("i")], order=["j","i"])
// expect: refuse
// says: dependence through `c`
void kernel(int n, unsigned char *restrict c, double a[restrict][8]) {
  for (int i = 0; i < n; i++) for (int j = 0; j < 8; j++)
    while (c[i + j]--) a[i][j] += 1;
}
