// script: Loop.slide([cFor("i")], size=3, step=2)
// expect: refuse
// says: dependence through `a`
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
