// script: Matrix.delocalize("s", [cFor("i")], dim="n")
// expect: refuse
// says: `n` may change
int kernel(int n) {
  int s = 0;
  for (int i = 0; i < 4; i++) s += n--;
  return s;
}
