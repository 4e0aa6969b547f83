// script: Matrix.delocalize("bins", [cFor("i")], dim=2)
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: several iterations accumulate
int kernel(int n, const unsigned *a) {
  int bins[8] = {0};
  for (int i = 0; i < n; i++) bins[a[i] % 8]++;
  return bins[1];
}
