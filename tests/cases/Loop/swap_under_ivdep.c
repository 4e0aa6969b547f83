// script: Loop.swap([cFor("i")])
// expect: refuse
// says: `#pragma GCC ivdep` might not hold
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++)
#pragma GCC ivdep
    for (int j = 0; j < n; j++)
      a[i * n + j] += 1;
}
