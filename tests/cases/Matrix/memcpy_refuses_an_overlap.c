// script: Matrix.memcpy([cFor("i")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i + 1] = a[i];
}
