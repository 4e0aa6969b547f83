// script: Loop.shift(1, [cFor("i")])
// expect: refuse
// says: `#pragma GCC ivdep` might not hold
void kernel(int n, int *a) {
#pragma GCC ivdep
  for (int i = 0; i < n; i++) a[i] = i;
}
