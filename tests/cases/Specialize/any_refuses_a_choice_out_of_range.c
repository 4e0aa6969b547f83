// script: Matrix.delocalize("s", [cFor("i")], dim=4)
// script: Specialize.any("i", [cAny])
// expect: refuse
// says: `i` is not proved to be at least 0 and below `4`
int kernel(const int *a) {
  int s = 0;
  for (int i = 0; i < 5; i++) s += a[i];
  return s;
}
