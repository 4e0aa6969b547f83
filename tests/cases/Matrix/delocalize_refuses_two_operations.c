// script: Matrix.delocalize("s", [cFor("i")], dim=4)
// expect: refuse
// says: not the one operation
unsigned kernel(int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) {
    s += i;
    s *= 3;
  }
  return s;
}
