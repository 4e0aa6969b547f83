// script: Matrix.delocalize("s", [cFor("i")], dim=4)
// expect: refuse
// says: --fp relaxed
double kernel(int n, const double *a) {
  double s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
