// script: Loop.scale_range(2, [cFor("i")])
// expect: refuse
// says: not known in advance
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = n--;
}
