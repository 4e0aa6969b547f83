// script: Matrix.delocalize("most", [cFor("i")], dim=4)
// expect: refuse
// says: does more than accumulate
int kernel(int n, const int *a) {
  int most = 0, at = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > most) {
      most = a[i];
      at = i;
    }
  return at;
}
