// script: Matrix.delocalize("s", [cFor("i")], dim=2)
// expect: refuse
// says: does more than accumulate into `s`
int kernel(int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    for (s = 0; s < 3; s++) continue;
  return s;
}
