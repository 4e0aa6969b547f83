// script: Loop.slide([cFor("i")], size=2, step=3)
// expect: refuse
// says: would leave iterations out
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 1;
}
