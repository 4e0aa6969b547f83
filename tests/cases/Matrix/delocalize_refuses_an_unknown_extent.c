// script: Matrix.delocalize("bins", [cFor("i")], dim=4)
// expect: refuse
// says: extent of `bins` is not known
void kernel(int n, int *restrict bins, const int *restrict keys) {
  for (int i = 0; i < n; i++) bins[keys[i]]++;
}
