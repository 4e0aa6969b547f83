// script: Reduce.by_blocks([cFunDef("kernel"), cFor("i")])
// expect: refuse
// says: depends on the best so far
int kernel(int n, int *a) {
  int best = 0, at = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > best) {
      best = a[i];
      at = at + 1;
    }
  return at + best;
}
