// script: Loop.fusion([cFor("i")])
// expect: refuse
// says: `count`
void kernel(int n, double *restrict a, double *restrict b) {
  int count = 0;
  for (int i = 0; i < n; i++)
    count += a[i] > 0;
  for (int j = 0; j < count; j++)
    b[j] = j;
}
