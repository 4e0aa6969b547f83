// script: Reduce.by_blocks([cFunDef("kernel"), cFor("i")])
// expect: refuse
// says: keeping a minimum or maximum
int kernel(int n, int *a) {
  int best = 0, at = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > best) {
      best = a[i];
      a[i] = 0;
    }
  return at + best;
}
