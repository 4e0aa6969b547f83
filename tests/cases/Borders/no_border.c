// script: Loop.split_borders([cFor("i")])
// expect: refuse
// says: no test, clamp or remainder
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] < 0 ? i % 3 : 1;
}
