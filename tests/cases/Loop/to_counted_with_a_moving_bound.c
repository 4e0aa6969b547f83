// script: Loop.to_counted([cWhile()])
// expect: refuse
// says: not known before the loop
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++, n--) a[i] = n;
}
