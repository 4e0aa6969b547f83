// script: Matrix.delocalize("s", [cFor("i")], dim=4)
// expect: refuse
// says: does more than accumulate into `s`
void kernel(int n, int *a) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    s += a[i];
    a[i] = s;
  }
}
