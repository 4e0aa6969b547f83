// script: Matrix.delocalize("most", [cFor("i")], dim=4)
// expect: refuse
// says: does more than accumulate
short kernel(int n, const int *a) {
  short most = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > most) most = a[i];
  return most;
}
