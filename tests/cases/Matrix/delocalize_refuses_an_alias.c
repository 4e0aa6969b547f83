// script: Matrix.delocalize("bins", [cFor("i")], dim=4)
// expect: refuse
// says: dependence through `bins`
int kernel(int n) {
  int bins[4] = {0}, *first = bins, seen = 0;
  for (int i = 0; i < n; i++) {
    bins[i % 4]++;
    seen += *first;
  }
  return seen;
}
